#pragma once

// Xbyak encodes the instructions. Its labels cost a hash table each, and compiled code is mostly jumps to slow paths,
// so these chain their uses through the code instead.

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include "runtime/jit/x64/registers.hpp"

namespace heddle::runtime::jit::x64 {

/// The hardware's numbers. The lowest bit negates.
enum class Flag : uint8_t {
  Overflow = 0,
  Below = 2,
  AboveOrEqual,
  Equal,
  NotEqual,
  BelowOrEqual,
  Above,
  Sign,
  NotSign,
  Parity,
  Less = 12,
  GreaterOrEqual,
  LessOrEqual,
  Greater,
};

constexpr Flag operator!(Flag flag) { return Flag(static_cast<uint8_t>(flag) ^ 1); }

struct Label {
  static constexpr int32_t kNone = -1;

  int32_t position = kNone;
  /// The end of the latest four bytes that wait for it, which hold the same for those before.
  int32_t last_use = kNone;
};

class Assembler : public Xbyak::CodeGenerator {
 public:
  explicit Assembler(std::span<std::byte> buffer) : CodeGenerator(buffer.size(), buffer.data()) {}

  int32_t here() const { return static_cast<int32_t>(getSize()); }

  void bind(Label& label);
  /// Makes the last four bytes the distance from here to the label.
  void refer_to(Label& label);
  void jump(Label& label);
  void jump_if(Flag flag, Label& label);

  /// A jump over less than 128 bytes, which `land` ends.
  int32_t skip_if(Flag flag);
  void land(int32_t skip);

  void set_if(Flag flag, const Xbyak::Reg8& low_byte);
  void move_if(Flag flag, const Xbyak::Reg& to, const Xbyak::Reg& from);
  /// The no-op after a call, as `CompiledFrame` reads it.
  void mark(uint32_t bits);

  static Xbyak::Reg32e general(Register number, Kind kind) { return Xbyak::Reg32e(number, is_wide(kind) ? 64 : 32); }
  static Xbyak::Xmm real(Register number) { return Xbyak::Xmm(number - kFirstReal); }
};

}  // namespace heddle::runtime::jit::x64
