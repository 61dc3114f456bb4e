#pragma once

// Quickened code. A method has one cell for each byte of its bytecode, which stays as it was. An instruction's first
// cell holds an operation and a small operand, and the cells under its other bytes hold whatever else it needs, already
// resolved. Cells start as zero, which is `Quicken`, so an instruction costs nothing until it first runs.
//
// Threads may quicken an instruction at the same time. They write the same operands, and each publishes the operation
// last, with a release store; an interpreter reads operands only after it has dispatched on that.
//
// A fused operation does the work of the next instruction too. It leaves that one's cells alone, so a jump to it works.

#include <cstdint>

#include "runtime/execution/frame.hpp"

namespace heddle::runtime {

// clang-format off

/// Operations that are the one-byte instruction of the same name.
#define HEDDLE_PLAIN_OPS(X) \
  X(Pop) X(Pop2) X(Dup) X(DupX1) X(DupX2) X(Dup2) X(Dup2X1) X(Dup2X2) X(Swap) \
  X(Iadd) X(Ladd) X(Fadd) X(Dadd) X(Isub) X(Lsub) X(Fsub) X(Dsub) X(Imul) X(Lmul) X(Fmul) X(Dmul) \
  X(Idiv) X(Ldiv) X(Fdiv) X(Ddiv) X(Irem) X(Lrem) X(Frem) X(Drem) X(Ineg) X(Lneg) X(Fneg) X(Dneg) \
  X(Ishl) X(Lshl) X(Ishr) X(Lshr) X(Iushr) X(Lushr) X(Iand) X(Land) X(Ior) X(Lor) X(Ixor) X(Lxor) \
  X(I2l) X(I2f) X(I2d) X(L2i) X(L2f) X(L2d) X(F2i) X(F2l) X(F2d) X(D2i) X(D2l) X(D2f) X(I2b) X(I2c) X(I2s) \
  X(Lcmp) X(Fcmpl) X(Fcmpg) X(Dcmpl) X(Dcmpg) \
  X(Iaload) X(Laload) X(Baload) X(Caload) X(Saload) X(Iastore) X(Lastore) X(Aastore) X(Bastore) X(Castore) \
  X(Arraylength) X(Athrow) X(Monitorenter) X(Monitorexit)

/// Conditional branches of the same name. `small` is the signed distance; [1] and [2] count taken and not taken.
#define HEDDLE_BRANCH_OPS(X) \
  X(Ifeq) X(Ifne) X(Iflt) X(Ifge) X(Ifgt) X(Ifle) \
  X(IfIcmpeq) X(IfIcmpne) X(IfIcmplt) X(IfIcmpge) X(IfIcmpgt) X(IfIcmple)

/// A trailing digit is the instruction's length; [n] is the n-th cell after the first.
#define HEDDLE_OPS(X) \
  X(Quicken) \
  X(Skip)                                   /* small: cells to go forward */ \
  X(Const1) X(ConstLong1)                   /* small: the value */ \
  X(ConstFloat1) X(ConstDouble1)            /* small: the value's top 16 bits */ \
  X(Const2) X(Const3) X(ConstWide3)         /* [1], [2]: the value */ \
  X(ConstRef)                               /* small: length; [1]: root */ \
  X(Load1) X(Load2) X(LoadWide1) X(LoadWide2) \
  X(Store1) X(Store2) X(StoreWide1) X(StoreWide2)  /* small: local */ \
  X(LoadLoad2) X(LoadLoad3) X(LoadLoad4)    /* fused; small: two locals */ \
  X(LoadThisField)                          /* fused; small: offset */ \
  X(Iinc)                                   /* small: local; [1]: amount */ \
  X(IincLoop)                               /* fused; the same, and [2]: distance */ \
  HEDDLE_PLAIN_OPS(X) \
  HEDDLE_BRANCH_OPS(X) \
  X(Loop)                                   /* [1]: distance; polls */ \
  X(Jsr)                                    /* [1]: distance; [2]: the bci to return to */ \
  X(Ret)                                    /* small: local */ \
  X(TableSwitch)                            /* [1]: default; [2]: count; [3]: lowest key; then distances */ \
  X(LookupSwitch)                           /* [1]: default; [2]: count; then keys, then distances */ \
  X(Return) X(ReturnOne) X(ReturnTwo) X(ReturnBoolean) \
  X(ReturnNarrowed) X(ReturnUnlocking)      /* small: result type */ \
  X(GetField) X(GetFieldWide) X(GetFieldByte) X(GetFieldChar) X(GetFieldShort) \
  X(PutField) X(PutFieldWide) X(PutFieldRef) X(PutFieldBoolean) \
  X(PutFieldAny)                            /* [1]: offset; small: type, for Any, which also fences */ \
  X(GetStatic) X(GetStaticWide) X(GetStaticByte) X(GetStaticChar) X(GetStaticShort) \
  X(PutStatic) X(PutStaticWide) X(PutStaticRef) X(PutStaticBoolean) \
  X(PutStaticAny)                           /* the same, and [2]: the mirror's root */ \
  X(InvokeStatic) X(InvokeDirect)           /* small: argument slots; [1]: method */ \
  X(InvokeSpecialInInterface)               /* the same, for a receiver that must implement the caller */ \
  X(InvokeStaticLeaf) X(InvokeDirectLeaf)   /* the same, and [2]: result slots */ \
  X(InvokeVirtual)                          /* small: argument slots; [1]: CallProfile; [2]: vtable index */ \
  X(InvokeInterface)                        /* the same, but [2]: interface or 0; [3], [4]: cached class, method */ \
  X(InvokeSelected)                         /* small: length; [1]: CallProfile; [2]: interface or 0 */ \
  X(InvokePolymorphic) X(InvokeDynamic)     /* [1]: LinkedCall */ \
  X(InitObject)                             /* the call of Object's constructor */ \
  X(CallNative)                             /* the body of a native method; small: result slots */ \
  X(LockMethod)                             /* stands before the body of a synchronized method */ \
  X(New)                                    /* [1]: class; [2]: size */ \
  X(NewArray)                               /* small: length; [1]: array class */ \
  X(NewMultiArray)                          /* small: dimensions; [1]: array class */ \
  X(CheckCast) X(InstanceOf)                /* small: length; [1]: class; [2]: a class known to pass */

// clang-format on

enum class Op : uint16_t {
#define HEDDLE_ENUMERATOR(name) name,
  HEDDLE_OPS(HEDDLE_ENUMERATOR)
#undef HEDDLE_ENUMERATOR
};

struct alignas(kCellSize) Cell {
  Op op;
  uint16_t small;

  /// A cell after an instruction's first, as one operand.
  uint32_t& word() { return *reinterpret_cast<uint32_t*>(this); }
  int32_t integer() { return static_cast<int32_t>(word()); }
  template <typename T>
  T* pointer() {
    return expand<T>(word());
  }
};

static_assert(sizeof(Cell) == kCellSize);

inline Cell* cells_of(const Method& method) { return expand<Cell>(first_cell(method)); }

}  // namespace heddle::runtime
