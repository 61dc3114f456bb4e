#include "runtime/jit/x64/assembler.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

constexpr int kShortJump = 0xeb, kJump = 0xe9, kShortJumpIf = 0x70, kEscape = 0x0f, kJumpIf = 0x80, kSetIf = 0x90,
              kMoveIf = 0x40;
constexpr int kShortJumpSize = 2;
constexpr int kRex = 0x40, kRegisterOperands = 0xc0;
/// `nop dword [rax + rax + disp32]`, less the displacement.
constexpr uint32_t kLongNoOp = 0x00841f0f;

}  // namespace

void Assembler::bind(Label& label) {
  label.position = here();
  for (int32_t use = label.last_use; use != Label::kNone;) {
    int32_t earlier = 0;
    std::memcpy(&earlier, getCode() + use - sizeof earlier, sizeof earlier);
    rewrite(use - sizeof earlier, static_cast<uint32_t>(label.position - use), sizeof earlier);
    use = earlier;
  }
}

void Assembler::refer_to(Label& label) {
  const int32_t word = label.position != Label::kNone ? label.position - here() : std::exchange(label.last_use, here());
  rewrite(here() - sizeof word, static_cast<uint32_t>(word), sizeof word);
}

void Assembler::jump(Label& label) {
  const int32_t distance = label.position - (here() + kShortJumpSize);
  if (label.position != Label::kNone && distance >= INT8_MIN) return dw(kShortJump | (distance & 0xff) << 8);
  db(kJump);
  dd(0);
  refer_to(label);
}

void Assembler::jump_if(Flag flag, Label& label) {
  const int32_t distance = label.position - (here() + kShortJumpSize);
  const int code = static_cast<int>(flag);
  if (label.position != Label::kNone && distance >= INT8_MIN) return dw((kShortJumpIf + code) | (distance & 0xff) << 8);
  dw(kEscape | (kJumpIf + code) << 8);
  dd(0);
  refer_to(label);
}

int32_t Assembler::skip_if(Flag flag) {
  dw(kShortJumpIf + static_cast<int>(flag));
  return here();
}

void Assembler::land(int32_t skip) { rewrite(skip - 1, here() - skip, 1); }

void Assembler::set_if(Flag flag, const Xbyak::Reg8& low_byte) {
  db(kEscape);
  db(kSetIf + static_cast<int>(flag));
  db(kRegisterOperands | low_byte.getIdx());
}

void Assembler::move_if(Flag flag, const Xbyak::Reg& to, const Xbyak::Reg& from) {
  db(kRex | (to.isBit(64) ? 8 : 0) | (to.getIdx() >> 3) << 2 | from.getIdx() >> 3);
  db(kEscape);
  db(kMoveIf + static_cast<int>(flag));
  db(kRegisterOperands | (to.getIdx() & 7) << 3 | (from.getIdx() & 7));
}

void Assembler::mark(uint32_t bits) {
  dd(kLongNoOp);
  dd(bits);
}

}  // namespace heddle::runtime::jit::x64
