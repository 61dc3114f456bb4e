// Nodes that compute, and conditions.

#include "runtime/jit/x64/emitter.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

using Xbyak::Operand;

/// The flag for the same relation with its operands the other way round.
Flag mirrored(Flag flag) { return flag == Flag::Less ? Flag::Greater : flag == Flag::Below ? Flag::Above : flag; }

/// For `vroundsd`, with no report of an inexact result.
constexpr uint8_t kToNearest = 8, kDown = 9, kUp = 10;

}  // namespace

void Emitter::emit_arithmetic(const Step& step) {
  const Node& node = *step.node;
  if (is_condition(node.op)) {
    set_if(emit_test(step), al);
    return movzx(result(step), al);
  }
  switch (node.op) {
    case Op::Convert: return emit_conversion(step);
    case Op::Reinterpret: return emit_move(step.inputs[0], Location::of_register(step.result), node.kind);
    case Op::Order: return emit_order(step);
    case Op::Select: return emit_select(step);
    default: break;
  }
  if (is_real(node.kind)) return emit_real(step);
  const Xbyak::Reg32e to = result(step);
  const Xbyak::Reg32e a = input(step, 0);
  switch (node.op) {
    case Op::Div:
    case Op::Rem: return emit_division(step);
    case Op::Shl:
    case Op::Shr:
    case Op::Ushr:
    case Op::RotateRight: return emit_shift(step);
    case Op::MulHigh:
      mov(rax, a);
      imul(input(step, 1));
      return mov(to, rdx);
    case Op::Neg:
    case Op::ReverseBytes:
      if (to != a) mov(to, a);
      return node.op == Op::Neg ? neg(to) : bswap(to);
    case Op::BitCount: return popcnt(general(step.result, node.input(0)->kind), a);
    case Op::LeadingZeros: return lzcnt(general(step.result, node.input(0)->kind), a);
    case Op::TrailingZeros: return tzcnt(general(step.result, node.input(0)->kind), a);
    case Op::Narrow:
      if (node.type == BasicType::Char) return movzx(to, a.cvt16());
      return node.type == BasicType::Short ? movsx(to, a.cvt16()) : movsx(to, a.cvt8());
    default: return emit_binary(step);
  }
}

void Emitter::emit_binary(const Step& step) {
  const Op op = step.node->op;
  const Xbyak::Reg32e to = result(step);
  const Xbyak::Reg32e a = input(step, 0);
  const Location& b = step.inputs[1];
  const auto apply = [&](const Xbyak::Reg32e& target, const auto& operand) {
    switch (op) {
      case Op::Add: return add(target, operand);
      case Op::Sub: return sub(target, operand);
      case Op::And: return and_(target, operand);
      case Op::Or: return or_(target, operand);
      case Op::Xor: return xor_(target, operand);
      default:
        if constexpr (!std::is_integral_v<std::remove_cvref_t<decltype(operand)>>) imul(target, operand);
    }
  };
  if (b.is_constant()) {
    const auto value = static_cast<int32_t>(immediate(step, 1));
    if (op == Op::Mul) return imul(to, a, value);
    if (op == Op::Add && to != a) return lea(to, ptr[wide_input(step, 0) + value]);
    if (to != a) mov(to, a);
    return apply(to, immediate(step, 1));
  }
  if (b.is_register() && to != a) {
    if (op == Op::Add) return lea(to, ptr[wide_input(step, 0) + wide_input(step, 1)]);
    if (b.number == step.result) {
      if (op != Op::Sub) return apply(to, static_cast<const Operand&>(a));
      neg(to);
      return add(to, a);
    }
  }
  if (to != a) mov(to, a);
  with_operand(step, 1, [&](const Operand& operand) { apply(to, operand); });
}

void Emitter::emit_shift(const Step& step) {
  const Node& node = *step.node;
  const Xbyak::Reg32e to = result(step);
  const Xbyak::Reg32e a = input(step, 0);
  if (step.inputs[1].is_constant()) {
    const int distance = static_cast<int>(immediate(step, 1) & (to.getBit() - 1));
    if (node.op == Op::RotateRight) return rorx(to, a, distance);
    if (to != a) mov(to, a);
    return node.op == Op::Shl ? shl(to, distance) : node.op == Op::Shr ? sar(to, distance) : shr(to, distance);
  }
  const Xbyak::Reg32e distance = general(step.inputs[1].number, node.kind);
  if (node.op != Op::RotateRight) {
    return node.op == Op::Shl   ? shlx(to, a, distance)
           : node.op == Op::Shr ? sarx(to, a, distance)
                                : shrx(to, a, distance);
  }
  const Xbyak::Reg32e high = general(kRax, node.kind);
  mov(high, distance);
  neg(high);
  shlx(high, a, high);
  shrx(to, a, distance);
  or_(to, high);
}

void Emitter::emit_division(const Step& step) {
  const Kind kind = step.node->kind;
  const Xbyak::Reg32e quotient = general(kRax, kind);
  mov(quotient, input(step, 0));
  // The instruction faults on the least value over -1.
  SlowPath& by_minus_one = defer([this, quotient] {
    neg(quotient);
    xor_(edx, edx);
  });
  cmp(input(step, 1), -1);
  jump_if(Flag::Equal, by_minus_one.entry);
  kind == Kind::Long ? cqo() : cdq();
  idiv(input(step, 1));
  bind(by_minus_one.back);
  mov(result(step), general(step.node->op == Op::Div ? kRax : kRdx, kind));
}

void Emitter::emit_real(const Step& step) {
  const Node& node = *step.node;
  const bool wide = node.kind == Kind::Double;
  const Xbyak::Xmm to = real(step.result);
  const Xbyak::Xmm a = real_input(step, 0);
  const uint64_t sign = uint64_t{1} << (wide ? 63 : 31);
  switch (node.op) {
    case Op::Neg:
    case Op::Abs:
      mov(rax, sign);
      vmovq(xmm15, rax);
      return node.op == Op::Neg ? vxorps(to, xmm15, a) : vandnps(to, xmm15, a);
    case Op::Sqrt: return vsqrtsd(to, a, a);
    case Op::Floor: return vroundsd(to, a, a, kDown);
    case Op::Ceiling: return vroundsd(to, a, a, kUp);
    case Op::Nearest: return vroundsd(to, a, a, kToNearest);
    case Op::MultiplyAdd:
      vmovaps(xmm15, real_input(step, 2));
      wide ? vfmadd231sd(xmm15, a, real_input(step, 1)) : vfmadd231ss(xmm15, a, real_input(step, 1));
      return vmovaps(to, xmm15);
    default: break;
  }
  with_operand(step, 1, [&](const Operand& b) {
    switch (node.op) {
      case Op::Add: return wide ? vaddsd(to, a, b) : vaddss(to, a, b);
      case Op::Sub: return wide ? vsubsd(to, a, b) : vsubss(to, a, b);
      case Op::Mul: return wide ? vmulsd(to, a, b) : vmulss(to, a, b);
      default: return wide ? vdivsd(to, a, b) : vdivss(to, a, b);
    }
  });
}

void Emitter::emit_conversion(const Step& step) {
  const Kind from = step.node->input(0)->kind;
  const Kind to = step.node->kind;
  if (!is_real(from) && !is_real(to)) {
    return to == Kind::Long ? movsxd(Xbyak::Reg64(step.result), input(step, 0))
                            : mov(result(step), input(step, 0).cvt32());
  }
  if (!is_real(from)) {
    // The instruction merges into a register, and would wait for whatever last wrote it.
    vxorps(xmm15, xmm15);
    return to == Kind::Double ? vcvtsi2sd(real(step.result), xmm15, input(step, 0))
                              : vcvtsi2ss(real(step.result), xmm15, input(step, 0));
  }
  const Xbyak::Xmm value = real_input(step, 0);
  if (is_real(to))
    return to == Kind::Double ? vcvtss2sd(real(step.result), value, value) : vcvtsd2ss(real(step.result), value, value);

  // The instruction gives the least integer for anything that does not fit.
  const Xbyak::Reg32e integer = result(step);
  SlowPath& out_of_range = defer([this, from, value, integer] {
    vxorps(xmm15, xmm15);
    from == Kind::Double ? vucomisd(value, xmm15) : vucomiss(value, xmm15);
    const int32_t is_negative = skip_if(Flag::BelowOrEqual);
    not_(integer);
    land(is_negative);
    const int32_t is_number = skip_if(!Flag::Parity);
    xor_(integer, integer);
    land(is_number);
  });
  const auto truncate = [&](const auto& target) {
    from == Kind::Double ? vcvttsd2si(target, value) : vcvttss2si(target, value);
  };
  to == Kind::Long ? truncate(integer.cvt64()) : truncate(integer.cvt32());
  cmp(integer, 1);
  jump_if(Flag::Overflow, out_of_range.entry);
  bind(out_of_range.back);
}

void Emitter::emit_order(const Step& step) {
  const Kind kind = step.node->input(0)->kind;
  if (!is_real(kind)) {
    cmp(input(step, 0), input(step, 1));
    setg(al);
    setl(dl);
  } else {
    // Unordered operands look as if the first were below the second.
    const bool unordered_is_less = step.node->constant < 0;
    const Xbyak::Xmm first = real_input(step, unordered_is_less ? 0 : 1);
    const Xbyak::Xmm second = real_input(step, unordered_is_less ? 1 : 0);
    kind == Kind::Double ? vucomisd(first, second) : vucomiss(first, second);
    seta(unordered_is_less ? al : dl);
    setb(unordered_is_less ? dl : al);
  }
  sub(al, dl);
  movsx(result(step), al);
}

void Emitter::emit_select(const Step& step) {
  const Flag holds = emit_test(step);
  if (step.inputs[2].number == step.result) return move_if(!holds, result(step), input(step, 3));
  if (step.inputs[3].number != step.result) mov(result(step), input(step, 3));
  move_if(holds, result(step), input(step, 2));
}

Flag Emitter::emit_test(const Step& step) {
  const Node& condition = is_condition(step.node->op) ? *step.node : *step.node->condition;
  const Kind kind = step.node->input(0)->kind;
  if (condition.op == Op::InstanceOf) {
    emit_instance_test(step, condition);
    return Flag::Equal;
  }
  if (condition.op == Op::ClassOf) {
    cmp(dword[object(step, 0) + offsetof(Object, shape_word)], immediate(step, 1));
    return Flag::Equal;
  }
  if (condition.op == Op::ArrayLength) {
    const Xbyak::Address length = dword[object(step, 1) + Array::kLengthOffset];
    step.inputs[0].is_constant() ? cmp(length, immediate(step, 0)) : cmp(length, input(step, 0));
    return Flag::Above;
  }
  if (is_real(kind)) {
    const Xbyak::Xmm a = real_input(step, 0);
    const Xbyak::Xmm b = real_input(step, 1);
    if (condition.op != Op::Equal) {
      kind == Kind::Double ? vucomisd(b, a) : vucomiss(b, a);
      return condition.op == Op::Less ? Flag::Above : Flag::AboveOrEqual;
    }
    kind == Kind::Double ? vcmpeqsd(xmm15, a, b) : vcmpeqss(xmm15, a, b);
    vmovd(eax, xmm15);
    test(eax, eax);
    return Flag::NotEqual;
  }
  const Flag holds = condition.op == Op::Less ? Flag::Less : condition.op == Op::Below ? Flag::Below : Flag::Equal;
  const bool is_mirrored = step.inputs[0].is_constant();
  const Xbyak::Reg32e left = input(step, is_mirrored ? 1 : 0);
  const size_t right = is_mirrored ? 0 : 1;
  if (condition.op == Op::And) {
    test(left, immediate(step, right));
  } else if (!step.inputs[right].is_constant()) {
    with_operand(step, right, [&](const Operand& operand) { cmp(left, operand); });
  } else {
    immediate(step, right) == 0 ? test(left, left) : cmp(left, immediate(step, right));
  }
  return is_mirrored ? mirrored(holds) : holds;
}

}  // namespace heddle::runtime::jit::x64
