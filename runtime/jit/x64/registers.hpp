#pragma once

// The conventions of compiled code.
//
//     r15          the thread's CompiledContext
//     r14          the address of its worker's poll word, or in a seeded run the context's `steps_left`
//     rax, rdx     scratch within one node; rax also carries a call's method, and its result
//     xmm14, 15    scratch
//
// A Java call keeps no other register, so a stack walk needs no record of saved ones. The upper half of a register that
// holds 32 bits is zero. References stay compressed, and are scaled as they are used.

#include <array>
#include <cstdint>

#include "runtime/jit/ir/node.hpp"

namespace heddle::runtime::jit::x64 {

/// The hardware's number for a general register, and 16 more for a floating-point one.
using Register = uint8_t;
using RegisterSet = uint32_t;

inline constexpr Register kRax = 0, kRcx = 1, kRdx = 2, kRbx = 3, kRsp = 4, kRbp = 5, kRsi = 6, kRdi = 7, kR14 = 14,
                          kR15 = 15;
inline constexpr Register kFirstReal = 16;
inline constexpr Register kNoRegister = 0xff;

constexpr RegisterSet bit(Register number) { return RegisterSet{1} << number; }

inline constexpr RegisterSet kGeneralRegisters = 0x3fff & ~(bit(kRax) | bit(kRdx) | bit(kRsp));
inline constexpr RegisterSet kRealRegisters = 0x3fff << kFirstReal;
inline constexpr RegisterSet kKeptByC = bit(kRbx) | bit(kRbp) | bit(12) | bit(13);

inline constexpr std::array<Register, 8> kJavaArguments{kRsi, kRcx, 8, 9, 10, 11, kRdi, kRbx};
inline constexpr std::array<Register, 6> kCArguments{kRdi, kRsi, kRdx, kRcx, 8, 9};
inline constexpr std::array<Register, 2> kRoutineArguments{kRax, kRdx};

struct Location {
  enum class In : uint8_t { Nothing, Register, Slot, Constant };

  In in = In::Nothing;
  /// Of the register or the slot.
  uint16_t number = 0;
  const Node* constant = nullptr;

  static Location of_register(Register number) { return {In::Register, number}; }
  bool is_register() const { return in == In::Register; }
  bool is_constant() const { return in == In::Constant; }
  bool operator==(const Location&) const = default;
};

struct Move {
  Location from;
  Location to;
  Kind kind;
};

/// Whether it fits the immediate operand of an instruction.
inline bool is_immediate(const Node& node) {
  if (!node.is_constant() || is_real(node.kind)) return false;
  return node.kind == Kind::Ref ? node.constant == 0 : node.constant == static_cast<int32_t>(node.constant);
}

}  // namespace heddle::runtime::jit::x64
