// The interpreter's loop: one function, threaded by computed goto, with the state of the youngest frame in four
// variables. A Java call pushes a frame and stays in the loop; only calls from C++ enter it again.
//
// `save()` comes before anything that may walk the stack, and the operands are then still those on entry to the
// instruction, which is the state that the reference maps describe. A fiber's stack has one address for life, so the
// four variables survive a collection and a move to another worker.

#include "runtime/interpreter/interpreter.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "runtime/classes/dispatch.hpp"
#include "runtime/execution/arithmetic.hpp"
#include "runtime/execution/calls.hpp"
#include "runtime/execution/constants.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/interpreter/quickening.hpp"
#include "runtime/interpreter/slow_paths.hpp"
#include "runtime/interpreter/tiering.hpp"
#include "runtime/interpreter/unwinding.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

using namespace arithmetic;

/// `Rebuilt` is when compiled code took over a frame and gave it back. The result is then the end of the operands.
enum class Ending : uint8_t { Returned, Threw, Rebuilt };

/// How a stay in the loop ended.
struct Outcome {
  uint64_t result;
  Ending ending;
};

/// For a back-edge that has seen a request: whether `--polls` puts a poll there.
bool polls_in_loop(Thread& thread) {
  if (vm.loop_poll_interval == 0 || --thread.compiled.poll_countdown > 0) return false;
  thread.compiled.poll_countdown = static_cast<int32_t>(vm.loop_poll_interval);
  return true;
}

template <typename T>
void push(Slot*& sp, T value) {
  write_slots(sp, value);
  sp += kSlotsOf<T>;
}

template <typename T>
T pop(Slot*& sp) {
  sp -= kSlotsOf<T>;
  return read_slots<T>(sp);
}

BasicType type_in(const Cell* cell) { return static_cast<BasicType>(cell->small); }

uint64_t pop_value(Slot*& sp, BasicType type) { return slot_count(type) == 2 ? pop<uint64_t>(sp) : pop<Slot>(sp); }

/// Replaces the top `Popped` slots with copies of them, numbered from the deepest.
template <size_t Popped, size_t... Pushed>
void shuffle(Slot*& sp) {
  std::array<Slot, Popped> popped;
  for (size_t i = Popped; i-- > 0;) popped[i] = *--sp;
  ((*sp++ = popped[Pushed]), ...);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DISPATCH() goto* kHandlers[static_cast<uint16_t>(pc->op)]
#define NEXT(length) \
  do {               \
    pc += (length);  \
    DISPATCH();      \
  } while (false)
#define THROW(exception)                       \
  do {                                         \
    save();                                    \
    thread.pending_exception = Ref(exception); \
    return {0, Ending::Threw};                 \
  } while (false)

/// Declares `name` as the object `depth` slots down the operand stack, which must not be null.
#define OBJECT_AT(name, depth)           \
  if (*(sp - (depth)) == 0) [[unlikely]] \
    goto null_pointer;                   \
  Object* const name = read_slots<Object*>(sp - (depth))

/// Declares `array` and `index` for an access whose value, if it is a store, takes `value_slots`.
#define ELEMENT_BELOW(value_slots)                            \
  OBJECT_AT(array_object, 2 + (value_slots));                 \
  auto* const array = static_cast<Array*>(array_object);      \
  const Slot index = sp[-1 - static_cast<int>(value_slots)];  \
  if (index >= static_cast<Slot>(array->length)) [[unlikely]] \
  THROW(new_index_exception(thread, static_cast<int32_t>(index), array->length))

#define UNARY(name, From, expression) \
  name : {                            \
    const auto a = pop<From>(sp);     \
    push(sp, expression);             \
    NEXT(1);                          \
  }
#define MIXED(name, Left, Right, expression) \
  name : {                                   \
    const auto b = pop<Right>(sp);           \
    const auto a = pop<Left>(sp);            \
    push(sp, expression);                    \
    NEXT(1);                                 \
  }
#define BINARY(name, Type, expression) MIXED(name, Type, Type, expression)
#define DIVISION(name, Type, expression)                                                 \
  name:                                                                                  \
  if (read_slots<Type>(sp - kSlotsOf<Type>) == 0) THROW(new_division_exception(thread)); \
  {                                                                                      \
    const auto b = pop<Type>(sp);                                                        \
    const auto a = pop<Type>(sp);                                                        \
    push(sp, expression);                                                                \
    NEXT(1);                                                                             \
  }
#define BRANCH_IF(condition)                \
  if (condition) {                          \
    if constexpr (Profiles) pc[1].word()++; \
    const int16_t distance = pc->small;     \
    pc += distance;                         \
    if (distance <= 0) goto back_edge;      \
    DISPATCH();                             \
  }                                         \
  if constexpr (Profiles) pc[2].word()++;   \
  NEXT(3)
#define BRANCHES(with_zero, with_other, relation) \
  with_zero:                                      \
  BRANCH_IF(pop<int32_t>(sp) relation 0);         \
  with_other:                                     \
  sp -= 2;                                        \
  BRANCH_IF(read_slots<int32_t>(sp) relation read_slots<int32_t>(sp + 1));
/// Declares `receiver` for a call that dispatches, and notes its class.
#define RECEIVER_AT(depth)    \
  OBJECT_AT(receiver, depth); \
  if constexpr (Profiles) pc[1].pointer<CallProfile>()->record(receiver->shape_word)
#define READS(element, in_object, in_mirror, Type)                  \
  element : {                                                       \
    ELEMENT_BELOW(0);                                               \
    sp -= 2;                                                        \
    push(sp, array->data<Type>()[index]);                           \
    NEXT(1);                                                        \
  }                                                                 \
  in_object : {                                                     \
    OBJECT_AT(object, 1);                                           \
    push(--sp, object->field<Type>(pc[1].word()));                  \
    NEXT(3);                                                        \
  }                                                                 \
  in_mirror:                                                        \
  push(sp, pc[2].pointer<Ref>()->get()->field<Type>(pc[1].word())); \
  NEXT(3);
/// `write` stores the top `value_slots` at `offset` in `object`, and pops them.
#define WRITES(in_object, in_mirror, value_slots, write) \
  in_object : {                                          \
    OBJECT_AT(object, 1 + (value_slots));                \
    const uint32_t offset = pc[1].word();                \
    write;                                               \
    --sp;                                                \
    NEXT(3);                                             \
  }                                                      \
  in_mirror : {                                          \
    Object* const object = pc[2].pointer<Ref>()->get();  \
    const uint32_t offset = pc[1].word();                \
    write;                                               \
    NEXT(3);                                             \
  }
#define WRITE_ELEMENT(name, Type)               \
  name : {                                      \
    ELEMENT_BELOW(kSlotsOf<Type>);              \
    array->data<Type>()[index] = pop<Type>(sp); \
    sp -= 2;                                    \
    NEXT(1);                                    \
  }
#define LOCALS(length, load, load_wide, store, store_wide) \
  load:                                                    \
  push(sp, locals[pc->small]);                             \
  NEXT(length);                                            \
  load_wide:                                               \
  push(sp, read_slots<uint64_t>(locals + pc->small));      \
  NEXT(length);                                            \
  store:                                                   \
  locals[pc->small] = pop<Slot>(sp);                       \
  NEXT(length);                                            \
  store_wide:                                              \
  write_slots(locals + pc->small, pop<uint64_t>(sp));      \
  NEXT(length);
#define LOAD_TWO(name, length)       \
  name : {                           \
    const uint32_t both = pc->small; \
    push(sp, locals[both & 0xff]);   \
    push(sp, locals[both >> 8]);     \
    NEXT(length);                    \
  }
#define INVOKE(target, length) \
  do {                         \
    callee = (target);         \
    resume = pc + (length);    \
    goto invoke;               \
  } while (false)
/// Pops the frame and moves the top `Type` to where the arguments began. With few locals that overwrites the header, so
/// the header is read first.
#define LEAVE(Type, value)                                                           \
  do {                                                                               \
    const Frame left = *frame;                                                       \
    const Type result = (value);                                                     \
    auto* const address = reinterpret_cast<std::byte*>(frame);                       \
    thread.frame = frame = reinterpret_cast<Frame*>(address - left.caller_distance); \
    if (left.return_cell == 0) [[unlikely]]                                          \
      return {to_bits(result), Ending::Returned};                                    \
    sp = locals;                                                                     \
    if constexpr (!std::is_null_pointer_v<Type>) push(sp, result);                   \
    locals = reinterpret_cast<Slot*>(address - left.caller_locals_distance);         \
    pc = expand<Cell>(left.return_cell);                                             \
    DISPATCH();                                                                      \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

/// Calls `callee` with the arguments that end at `sp`, or if that is null, goes on at `pc` in the youngest frame.
template <bool Profiles>
[[gnu::noinline]] Outcome run(Thread& thread, Method* callee, Cell* pc, Slot* sp) {
#define HEDDLE_LABEL(name) &&name,  // NOLINT(bugprone-macro-parentheses)
  static const void* const kHandlers[] = {HEDDLE_OPS(HEDDLE_LABEL)};
#undef HEDDLE_LABEL

  Frame* frame = thread.frame;
  Slot* locals = callee != nullptr ? frame->operands() : frame->locals();
  Cell* resume = nullptr;
  uint64_t compiled_result = 0;
  const auto save = [&]() __attribute__((always_inline)) { frame->cell = compress(pc); };
  const auto passes = [&](const Object* object) __attribute__((always_inline)) {
    if (object->shape_word == pc[2].word()) return true;
    if (!class_of(object).is_subtype_of(*pc[1].pointer<Class>())) return false;
    if (pc[2].word() == 0) cache_passing_class(thread, pc, class_of(object));
    return true;
  };
  if (callee != nullptr) goto enter;

  goto poll;

back_edge:
  if constexpr (Profiles) {
    if ((++frame->method().back_edges & (vm.heat_interval - 1)) == 0 && sp == frame->operands()) [[unlikely]] {
      save();
      if (const CompiledCode* code = loop_is_hot(thread)) {
        const Frame left = *frame;
        const Handover handover = finish_in_compiled(thread, *code);
        if (handover.operands_end != nullptr)
          return {reinterpret_cast<uint64_t>(handover.operands_end), Ending::Rebuilt};
        compiled_result = handover.result;
        resume = expand<Cell>(left.return_cell);
        callee = &left.method();
        sp = std::exchange(locals, reinterpret_cast<Slot*>(frame) - left.caller_locals_distance / sizeof(Slot));
        frame = thread.frame;
        goto compiled_return;
      }
    }
  }
  if (thread.worker().poll_limit() != 0 || !polls_in_loop(thread)) [[likely]]
    DISPATCH();
  // The other ways of going backwards come here, and so does an exception's handler.
poll:
  if (thread.worker().poll_limit() == 0) [[unlikely]] {
    save();
    threading::answer_poll(thread);
    if (watcher == nullptr) obey_orders(thread);
  }
  DISPATCH();

null_pointer:
  THROW(new_null_pointer_exception(thread));

Quicken:
  save();
  goto* kHandlers[static_cast<uint16_t>(quicken(thread, sp))];

  // Constants and locals.
Skip:
  NEXT(pc->small);
Const1:
  push(sp, static_cast<int16_t>(pc->small));
  NEXT(1);
ConstLong1:
  push(sp, uint64_t{pc->small});
  NEXT(1);
ConstFloat1:
  push(sp, uint32_t{pc->small} << 16);
  NEXT(1);
ConstDouble1:
  push(sp, uint64_t{pc->small} << 48);
  NEXT(1);
Const2:
  push(sp, pc[1].word());
  NEXT(2);
Const3:
  push(sp, pc[1].word());
  NEXT(3);
ConstWide3:
  push(sp, read_slots<uint64_t>(&pc[1].word()));
  NEXT(3);
ConstRef:
  push(sp, pc[1].pointer<Ref>()->bits());
  NEXT(pc->small);

  LOCALS(1, Load1, LoadWide1, Store1, StoreWide1)
  LOCALS(2, Load2, LoadWide2, Store2, StoreWide2)
  LOAD_TWO(LoadLoad2, 2)
  LOAD_TWO(LoadLoad3, 3)
  LOAD_TWO(LoadLoad4, 4)

LoadThisField:
  if (locals[0] == 0) [[unlikely]] {
    push(sp, nullptr);
    NEXT(1);
  }
  push(sp, read_slots<Object*>(locals)->field<Slot>(pc->small));
  NEXT(4);
Iinc:
  locals[pc->small] += pc[1].word();
  NEXT(3);
IincLoop:
  locals[pc->small] += pc[1].word();
  pc += pc[2].integer();
  goto back_edge;

  // The operand stack.
Pop:
  sp -= 1;
  NEXT(1);
Pop2:
  sp -= 2;
  NEXT(1);
Dup:
  push(sp, sp[-1]);
  NEXT(1);
DupX1:
  shuffle<2, 1, 0, 1>(sp);
  NEXT(1);
DupX2:
  shuffle<3, 2, 0, 1, 2>(sp);
  NEXT(1);
Dup2:
  shuffle<2, 0, 1, 0, 1>(sp);
  NEXT(1);
Dup2X1:
  shuffle<3, 1, 2, 0, 1, 2>(sp);
  NEXT(1);
Dup2X2:
  shuffle<4, 2, 3, 0, 1, 2, 3>(sp);
  NEXT(1);
Swap:
  shuffle<2, 1, 0>(sp);
  NEXT(1);

  // Arithmetic.
  BINARY(Iadd, int32_t, add(a, b))
  BINARY(Ladd, int64_t, add(a, b))
  BINARY(Fadd, float, a + b)
  BINARY(Dadd, double, a + b)
  BINARY(Isub, int32_t, subtract(a, b))
  BINARY(Lsub, int64_t, subtract(a, b))
  BINARY(Fsub, float, a - b)
  BINARY(Dsub, double, a - b)
  BINARY(Imul, int32_t, multiply(a, b))
  BINARY(Lmul, int64_t, multiply(a, b))
  BINARY(Fmul, float, (a * b))
  BINARY(Dmul, double, (a * b))
  DIVISION(Idiv, int32_t, divide(a, b))
  DIVISION(Ldiv, int64_t, divide(a, b))
  BINARY(Fdiv, float, a / b)
  BINARY(Ddiv, double, a / b)
  DIVISION(Irem, int32_t, arithmetic::remainder(a, b))
  DIVISION(Lrem, int64_t, arithmetic::remainder(a, b))
  BINARY(Frem, float, std::fmod(a, b))
  BINARY(Drem, double, std::fmod(a, b))
  UNARY(Ineg, int32_t, subtract(0, a))
  UNARY(Lneg, int64_t, subtract<int64_t>(0, a))
  UNARY(Fneg, float, -a)
  UNARY(Dneg, double, -a)
  BINARY(Ishl, int32_t, shift_left(a, b))
  MIXED(Lshl, int64_t, int32_t, shift_left(a, b))
  BINARY(Ishr, int32_t, shift_right(a, b))
  MIXED(Lshr, int64_t, int32_t, shift_right(a, b))
  BINARY(Iushr, int32_t, shift_right_unsigned(a, b))
  MIXED(Lushr, int64_t, int32_t, shift_right_unsigned(a, b))
  BINARY(Iand, int32_t, (a & b))
  BINARY(Land, int64_t, (a & b))
  BINARY(Ior, int32_t, a | b)
  BINARY(Lor, int64_t, a | b)
  BINARY(Ixor, int32_t, a ^ b)
  BINARY(Lxor, int64_t, a ^ b)
  UNARY(I2l, int32_t, int64_t{a})
  UNARY(I2f, int32_t, static_cast<float>(a))
  UNARY(I2d, int32_t, static_cast<double>(a))
  UNARY(L2i, int64_t, static_cast<int32_t>(a))
  UNARY(L2f, int64_t, static_cast<float>(a))
  UNARY(L2d, int64_t, static_cast<double>(a))
  UNARY(F2i, float, to_integer<int32_t>(a))
  UNARY(F2l, float, to_integer<int64_t>(a))
  UNARY(F2d, float, double{a})
  UNARY(D2i, double, to_integer<int32_t>(a))
  UNARY(D2l, double, to_integer<int64_t>(a))
  UNARY(D2f, double, static_cast<float>(a))
  UNARY(I2b, int32_t, static_cast<int8_t>(a))
  UNARY(I2c, int32_t, static_cast<char16_t>(a))
  UNARY(I2s, int32_t, static_cast<int16_t>(a))
  BINARY(Lcmp, int64_t, compare(a, b))
  BINARY(Fcmpl, float, compare(a, b, -1))
  BINARY(Fcmpg, float, compare(a, b, 1))
  BINARY(Dcmpl, double, compare(a, b, -1))
  BINARY(Dcmpg, double, compare(a, b, 1))

  // Control.
  BRANCHES(Ifeq, IfIcmpeq, ==)
  BRANCHES(Ifne, IfIcmpne, !=)
  BRANCHES(Iflt, IfIcmplt, <)
  BRANCHES(Ifge, IfIcmpge, >=)
  BRANCHES(Ifgt, IfIcmpgt, >)
  BRANCHES(Ifle, IfIcmple, <=)

Jsr:
  push(sp, pc[2].word());
Loop:
  pc += pc[1].integer();
  goto back_edge;
Ret:
  pc = cells_of(frame->method()) + locals[pc->small];
  goto poll;
TableSwitch : {
  const uint32_t position = pop<Slot>(sp) - pc[3].word();
  pc += pc[position < pc[2].word() ? 4 + position : 1].integer();
  goto poll;
}
LookupSwitch:
  pc += look_up_switch(pc, pop<int32_t>(sp));
  goto poll;
Athrow : {
  OBJECT_AT(exception, 1);
  THROW(exception);
}

  // Fields and array elements.
  READS(Iaload, GetField, GetStatic, Slot)
  READS(Laload, GetFieldWide, GetStaticWide, uint64_t)
  READS(Baload, GetFieldByte, GetStaticByte, int8_t)
  READS(Caload, GetFieldChar, GetStaticChar, char16_t)
  READS(Saload, GetFieldShort, GetStaticShort, int16_t)
  WRITES(PutField, PutStatic, 1, object->field<Slot>(offset) = pop<Slot>(sp))
  WRITES(PutFieldWide, PutStaticWide, 2, object->field<uint64_t>(offset) = pop<uint64_t>(sp))
  WRITES(PutFieldRef, PutStaticRef, 1, gc::write_ref(object, &object->field<Ref>(offset), Ref::from_bits(*--sp)))
  WRITES(PutFieldBoolean, PutStaticBoolean, 1, object->field<uint8_t>(offset) = pop<Slot>(sp) & 1)
  WRITES(PutFieldAny, PutStaticAny, slot_count(type_in(pc)), {
    const auto type = type_in(pc);
    write_value(object, offset, type, pop_value(sp, type));
    std::atomic_thread_fence(std::memory_order_seq_cst);
  })
  WRITE_ELEMENT(Iastore, Slot)
  WRITE_ELEMENT(Lastore, uint64_t)
  WRITE_ELEMENT(Castore, char16_t)

Bastore : {
  ELEMENT_BELOW(1);
  const bool is_boolean = class_of(array).component->basic_type == BasicType::Boolean;
  array->data<uint8_t>()[index] = sp[-1] & (is_boolean ? 1 : 0xff);
  sp -= 3;
  NEXT(1);
}
Aastore : {
  ELEMENT_BELOW(1);
  auto* const value = read_slots<Object*>(sp - 1);
  if (value != nullptr && !class_of(value).is_subtype_of(*class_of(array).component)) [[unlikely]] {
    THROW(new_array_store_exception(thread, class_of(value)));
  }
  gc::write_ref(array, array->data<Ref>() + index, Ref::from_bits(sp[-1]));
  sp -= 3;
  NEXT(1);
}
Arraylength : {
  OBJECT_AT(array, 1);
  sp[-1] = static_cast<Array*>(array)->length;
  NEXT(1);
}

  // Objects.
New:
  if (void* memory = vm.heap->try_allocate(thread.worker().index(), pc[2].word())) [[likely]] {
    static_cast<Object*>(memory)->shape_word = pc[1].word();
    push(sp, static_cast<Object*>(memory));
  } else {
    save();
    push(sp, allocate_instance(thread, *pc[1].pointer<Class>()));
  }
  NEXT(3);
InitObject:
  if (class_of(read_slots<Object*>(sp - 1)).has_finalizer) [[unlikely]] {
    save();
    register_finalizer(thread, Handle(reinterpret_cast<Ref*>(sp - 1)));
  }
  --sp;
  NEXT(3);
NewArray:
  save();
  write_slots(sp - 1, new_array(thread, *pc[1].pointer<Class>(), read_slots<int32_t>(sp - 1)));
  NEXT(pc->small);
NewMultiArray:
  save();
  sp -= pc->small;
  push(sp, new_multi_array(thread, *pc[1].pointer<Class>(), {reinterpret_cast<int32_t*>(sp), pc->small}));
  NEXT(4);
CheckCast:
  if (const auto* object = read_slots<Object*>(sp - 1); object != nullptr && !passes(object)) [[unlikely]] {
    THROW(new_cast_exception(thread, class_of(object), *pc[1].pointer<Class>()));
  }
  NEXT(3);
InstanceOf:
  sp[-1] = sp[-1] != 0 && passes(read_slots<Object*>(sp - 1));
  NEXT(3);

  // Monitors.
Monitorenter : {
  OBJECT_AT(object, 1);
  save();
  enter_monitor(thread, object, thread.frame_offset());
  --sp;
  NEXT(1);
}
Monitorexit : {
  OBJECT_AT(object, 1);
  if (!exit_monitor(thread, object, thread.frame_offset())) goto illegal_monitor_state;
  --sp;
  NEXT(1);
}
LockMethod:
  enter_monitor(thread,
                frame->method().is_static() ? frame->method().holder->mirror().get() : read_slots<Object*>(locals),
                thread.frame_offset());
  NEXT(1);
illegal_monitor_state:
  THROW(new_throwable(thread, "java/lang/IllegalMonitorStateException", {}, nullptr));

  // Calls.
InvokeSpecialInInterface : {
  OBJECT_AT(receiver, pc->small);
  save();
  check_special_receiver(thread, class_of(receiver), *frame->method().holder);
}
InvokeDirect:
  if (sp[-pc->small] == 0) goto null_pointer;
InvokeStatic:
  INVOKE(pc[1].pointer<Method>(), 3);
InvokeDirectLeaf:
  if (sp[-pc->small] == 0) goto null_pointer;
InvokeStaticLeaf:
  save();
  sp -= pc->small;
  write_slots(sp, pc[1].pointer<Method>()->native(thread, sp));
  sp += pc[2].word();
  NEXT(3);
InvokeVirtual : {
  RECEIVER_AT(pc->small);
  INVOKE(class_of(receiver).vtable[pc[2].word()], 3);
}
InvokeInterface : {
  RECEIVER_AT(pc->small);
  if (receiver->shape_word == std::atomic_ref(pc[3].word()).load(std::memory_order_acquire)) [[likely]] {
    INVOKE(pc[4].pointer<Method>(), 5);
  }
  save();
  INVOKE(&select_for_interface_call(thread, pc, class_of(receiver)), 5);
}
InvokeSelected : {
  RECEIVER_AT(pc[1].pointer<CallProfile>()->resolved->argument_slots);
  save();
  INVOKE(&select_for_call(thread, pc, class_of(receiver)), pc->small);
}
InvokePolymorphic:
  if (sp[-pc->small] == 0) goto null_pointer;
  resume = pc + 3;
  goto invoke_linked;
InvokeDynamic:
  resume = pc + 5;
invoke_linked:
  if (const Ref* appendix = pc[1].pointer<LinkedCall>()->appendix) push(sp, appendix->bits());
  callee = pc[1].pointer<LinkedCall>()->invoker;
invoke:
  save();
enter:
  if (Profiles && callee->is_compiled.load(std::memory_order_relaxed) && may_run_compiled(thread, sp)) {
    compiled_result = call_compiled(thread, *callee, sp);
    sp -= callee->argument_slots;
    [[maybe_unused]] compiled_return : if (thread.pending_exception) return {0, Ending::Threw};
    if (resume == nullptr) return {compiled_result, Ending::Returned};
    write_slots(sp, compiled_result);
    sp += slot_count(callee->result);
    pc = resume;
    DISPATCH();
  }
  {
    const uint32_t entry = callee->entry.load(std::memory_order_acquire);
    if (entry == 0) [[unlikely]] {
      const Callee callable = make_callable(thread, {callee, sp});
      callee = callable.method;
      sp = callable.arguments_end;
      goto enter;
    }
    Slot* const arguments = sp - callee->argument_slots;
    auto* const next = reinterpret_cast<Frame*>(arguments + callee->max_locals);
    const uintptr_t address = reinterpret_cast<uintptr_t>(next);
    const uintptr_t end = address + callee->frame_extent + (Profiles ? thread.compiled.depth_bias : 0);
    const bool must_check = end > thread.worker().poll_limit();
    if (must_check && end > reinterpret_cast<uintptr_t>(thread.host_frames_limit())) [[unlikely]] {
      throw_stack_overflow(thread);
    }
    *next = {compress(callee), entry, compress(resume),
             static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(frame)),
             static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(locals))};
    thread.frame = frame = next;
    locals = arguments;
    sp = next->operands();
    pc = expand<Cell>(entry);
    if (Profiles && (++callee->calls & (vm.heat_interval - 1)) == 0) [[unlikely]]
      method_is_hot(thread, *callee);
    if (must_check) [[unlikely]]
      goto poll;
    DISPATCH();
  }
CallNative : {
  const NativeEntry native = frame->method().native;
  write_slots(sp, (native != nullptr ? native : call_jni_method)(thread, locals));
  sp += pc->small;
  NEXT(1);
}

  // Returns.
Return:
  LEAVE(std::nullptr_t, nullptr);
ReturnOne:
  LEAVE(Slot, pop<Slot>(sp));
ReturnTwo:
  LEAVE(uint64_t, pop<uint64_t>(sp));
ReturnBoolean:
  LEAVE(Slot, pop<Slot>(sp) & 1);
ReturnUnlocking:
  if (!exit_frame_monitors(thread)) goto illegal_monitor_state;
  if (type_in(pc) == BasicType::Void) goto Return;
  if (slot_count(type_in(pc)) == 2) goto ReturnTwo;
ReturnNarrowed:
  LEAVE(Slot, narrow(type_in(pc), pop<Slot>(sp)));
}

/// Runs until the frame above `boundary` is left, handling exceptions on the way.
uint64_t run_above(Thread& thread, const Frame* boundary, Method* callee, Slot* sp) {
  for (;; callee = nullptr) {
    if (thread.pending_exception) {
      if (!unwind(thread, boundary)) return 0;
      sp = thread.frame->operands() + 1;
    }
    Outcome outcome{0, Ending::Threw};
    run_guarded(thread, [&] {
      Cell* pc = callee == nullptr ? expand<Cell>(thread.frame->cell) : nullptr;
      if (callee != nullptr && thread.native_stack_low()) throw_stack_overflow(thread);
      outcome = vm.compiles ? run<true>(thread, callee, pc, sp) : run<false>(thread, callee, pc, sp);
    });
    if (outcome.ending == Ending::Returned) return outcome.result;
    sp = reinterpret_cast<Slot*>(outcome.result);
  }
}

}  // namespace

uint64_t interpret_call(Thread& thread, Method& method) {
  return run_above(thread, thread.frame, &method, reinterpret_cast<Slot*>(thread.frame->end()) + method.argument_slots);
}

uint64_t interpret_frames(Thread& thread, const Frame* boundary, Slot* operands_end) {
  return run_above(thread, boundary, nullptr, operands_end);
}

uint64_t execute(Thread& thread, Method& method, std::span<const Slot> arguments) {
  Slot* const end = std::copy(arguments.begin(), arguments.end(), reinterpret_cast<Slot*>(thread.frame->end()));
  const bool is_compiled = method.is_compiled.load(std::memory_order_relaxed) && may_run_compiled(thread, end);
  const uint64_t result = is_compiled ? call_compiled(thread, method, end) : interpret_call(thread, method);
  if (thread.pending_exception) throw JavaException{};
  return result;
}

}  // namespace heddle::runtime
