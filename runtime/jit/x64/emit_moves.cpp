// Moves among registers, slots and constants.

#include <algorithm>

#include "runtime/jit/x64/emitter.hpp"
#include "runtime/jit/x64/lowering.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

const Location kCycleScratch = Location::of_register(kFirstReal + 14);
const Location kSlotScratch = Location::of_register(kFirstReal + 15);

bool is_real_register(const Location& place) { return place.is_register() && place.number >= kFirstReal; }

}  // namespace

Xbyak::Address Emitter::slot(const Location& place, Kind kind) const {
  return (is_wide(kind) ? qword : dword)[rsp + 8 * place.number];
}

void Emitter::emit_constant(const Node& constant, const Location& to) {
  const Kind kind = constant.kind;
  const uint64_t bits = is_wide(kind) ? constant.constant : static_cast<uint32_t>(constant.constant);
  if (is_real_register(to) && bits == 0) return vxorps(real(to.number), real(to.number));
  if (!to.is_register() && is_immediate(constant)) return mov(slot(to, kind), constant.constant);
  const Location way = to.is_register() && !is_real_register(to) ? to : Location::of_register(kRax);
  if (kind == Kind::Ref && bits != 0) {
    const uint32_t index = sites_.object_index(constant);
    if (index >= objects_.size()) objects_.resize(index + 1);
    mov(Xbyak::Reg32(way.number), dword[rip]);
    refer_to(objects_[index]);
  } else if (bits == 0) {
    xor_(Xbyak::Reg32(way.number), Xbyak::Reg32(way.number));
  } else {
    mov(Xbyak::Reg64(way.number), bits);
  }
  emit_move(way, to, kind);
}

void Emitter::emit_move(const Location& from, const Location& to, Kind kind) {
  if (from == to) return;
  if (from.is_constant()) return emit_constant(*from.constant, to);
  const bool wide = is_wide(kind);
  if (!from.is_register() && !to.is_register()) {
    emit_move(from, kSlotScratch, kind);
    emit_move(kSlotScratch, to, kind);
  } else if (is_real_register(from) && is_real_register(to)) {
    vmovaps(real(to.number), real(from.number));
  } else if (is_real_register(to)) {
    const Xbyak::Xmm target = real(to.number);
    if (!from.is_register()) return wide ? vmovq(target, slot(from, kind)) : vmovd(target, slot(from, kind));
    wide ? vmovq(target, Xbyak::Reg64(from.number)) : vmovd(target, Xbyak::Reg32(from.number));
  } else if (is_real_register(from)) {
    const Xbyak::Xmm source = real(from.number);
    if (!to.is_register()) return wide ? vmovq(slot(to, kind), source) : vmovd(slot(to, kind), source);
    wide ? vmovq(Xbyak::Reg64(to.number), source) : vmovd(Xbyak::Reg32(to.number), source);
  } else if (!to.is_register()) {
    mov(slot(to, kind), general(from.number, kind));
  } else {
    from.is_register() ? mov(general(to.number, kind), general(from.number, kind))
                       : mov(general(to.number, kind), slot(from, kind));
  }
}

void Emitter::emit_moves(std::span<const Move> moves) {
  if (moves.size() == 1) return emit_move(moves[0].from, moves[0].to, moves[0].kind);
  std::vector<Move> waiting(moves.begin(), moves.end());
  std::erase_if(waiting, [](const Move& move) { return move.from == move.to; });
  while (!waiting.empty()) {
    const auto is_ready = [&](const Move& move) {
      return std::ranges::find(waiting, move.to, &Move::from) == waiting.end();
    };
    if (const auto ready = std::ranges::find_if(waiting, is_ready); ready != waiting.end()) {
      emit_move(ready->from, ready->to, ready->kind);
      waiting.erase(ready);
      continue;
    }
    // Only cycles are left.
    Move& first = waiting.front();
    emit_move(first.from, kCycleScratch, first.kind);
    first.from = kCycleScratch;
  }
}

void Emitter::pass_arguments(const Step& step) {
  std::array<Move, 1 + kJavaArguments.size()> moves;
  for (size_t i = 0; i < step.inputs.size(); i++) {
    moves[i] = {step.inputs[i], Location::of_register(argument_register(*step.node, i)), step.node->input(i)->kind};
  }
  emit_moves(std::span(moves).first(step.inputs.size()));
}

}  // namespace heddle::runtime::jit::x64
