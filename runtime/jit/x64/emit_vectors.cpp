// A `VectorLoop`. Each step of its program has the register of its own number, and rax runs over the elements' offsets.

#include "runtime/jit/x64/emitter.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

/// Ints beside longs fill only half a register.
Xbyak::Xmm lanes_of(const VectorProgram& program, size_t index) {
  const int bytes = program.lanes * (program.is_packed()                  ? program.element_size
                                     : is_wide(program.steps[index].kind) ? 8
                                                                          : 4);
  const auto number = static_cast<int>(index);
  return bytes == VectorProgram::kVectorBytes ? Xbyak::Xmm(number, Xbyak::Operand::YMM, 256) : Xbyak::Xmm(number);
}

}  // namespace

void Emitter::emit_lane_access(const Step& step, const VectorProgram& program, size_t index) {
  const VectorProgram::Step& access = program.steps[index];
  const Xbyak::Xmm lanes = lanes_of(program, access.op == Op::Load ? index : access.b);
  const Xbyak::Address at =
      ptr[rax + object(step, access.a) + (Array::kDataOffset + access.constant * program.element_size)];
  if (program.element_size >= 4 || program.is_packed())
    return access.op == Op::Load ? vmovups(lanes, at) : vmovups(at, lanes);
  const bool is_char = access.type == BasicType::Char;
  if (access.op == Op::Load)
    return program.element_size == 1 ? vpmovsxbd(lanes, at) : is_char ? vpmovzxwd(lanes, at) : vpmovsxwd(lanes, at);
  // A stored value has been narrowed, so none saturates.
  const Xbyak::Xmm low(lanes.getIdx());
  vextracti128(xmm15, Xbyak::Ymm(lanes.getIdx()), 1);
  is_char ? vpackusdw(xmm15, low, xmm15) : vpackssdw(xmm15, low, xmm15);
  if (program.element_size == 2) return vmovups(at, xmm15);
  vpacksswb(xmm15, xmm15, xmm15);
  vmovq(at, xmm15);
}

void Emitter::emit_lanes(const Step& step, const VectorProgram& program, size_t index) {
  const VectorProgram::Step& lanes = program.steps[index];
  const Xbyak::Xmm to = lanes_of(program, index);
  if (lanes.op == Op::Load || lanes.op == Op::Store) return emit_lane_access(step, program, index);
  const Xbyak::Xmm a = lanes_of(program, lanes.a);
  const Xbyak::Xmm b = lanes.op == Op::Phi ? to : lanes_of(program, lanes.b);
  const bool wide = is_wide(lanes.kind);
  const auto distance = static_cast<uint8_t>(lanes.constant);
  if (is_real(lanes.kind)) {
    switch (lanes.op) {
      case Op::Add: return wide ? vaddpd(to, a, b) : vaddps(to, a, b);
      case Op::Sub: return wide ? vsubpd(to, a, b) : vsubps(to, a, b);
      case Op::Mul: return wide ? vmulpd(to, a, b) : vmulps(to, a, b);
      default: return wide ? vdivpd(to, a, b) : vdivps(to, a, b);
    }
  }
  if (program.is_packed()) {
    const bool has_bytes = program.element_size == 1;
    if (lanes.op == Op::Add) return has_bytes ? vpaddb(to, a, b) : vpaddw(to, a, b);
    if (lanes.op == Op::Sub) return has_bytes ? vpsubb(to, a, b) : vpsubw(to, a, b);
    if (lanes.op == Op::Narrow) return vmovaps(to, a);
  }
  switch (lanes.op) {
    case Op::Narrow: {
      const auto dropped = static_cast<uint8_t>(32 - 8 * size_of(lanes.type));
      vpslld(to, a, dropped);
      return lanes.type == BasicType::Char ? vpsrld(to, to, dropped) : vpsrad(to, to, dropped);
    }
    case Op::Phi:
    case Op::Add: return wide ? vpaddq(to, a, b) : vpaddd(to, a, b);
    case Op::Sub: return wide ? vpsubq(to, a, b) : vpsubd(to, a, b);
    case Op::Mul: return vpmulld(to, a, b);
    case Op::And: return vpand(to, a, b);
    case Op::Or: return vpor(to, a, b);
    case Op::Xor: return vpxor(to, a, b);
    case Op::Shl: return wide ? vpsllq(to, a, distance) : vpslld(to, a, distance);
    case Op::Ushr: return wide ? vpsrlq(to, a, distance) : vpsrld(to, a, distance);
    case Op::Shr: return vpsrad(to, a, distance);
    default: return vpmovsxdq(to, a);
  }
}

void Emitter::emit_vector_loop(const Step& step) {
  const auto& program = *reinterpret_cast<const VectorProgram*>(step.node->constant);
  Label again;
  Label done;
  mov(eax, input(step, VectorProgram::kCount));
  test(eax, eax);
  jump_if(Flag::Equal, done);
  size_t sum = program.steps.size();
  for (size_t i = 0; i < program.steps.size(); i++) {
    const Xbyak::Xmm low(static_cast<int>(i));
    if (program.steps[i].op == Op::Phi) {
      sum = i;
      vpxor(low, low, low);
    } else if (program.steps[i].op == Op::Parameter) {
      vmovq(low, wide_input(step, program.steps[i].a));
      const Xbyak::Xmm all = lanes_of(program, i);
      switch (all.getBit() / program.lanes) {
        case 8: vpbroadcastb(all, low); break;
        case 16: vpbroadcastw(all, low); break;
        case 32: vpbroadcastd(all, low); break;
        default: vpbroadcastq(all, low);
      }
    }
  }
  movsxd(rdx, input(step, VectorProgram::kFirst));
  lea(rax, ptr[rdx * program.element_size]);
  lea(rdx, ptr[rax + wide_input(step, VectorProgram::kCount) * program.element_size]);
  nop(-here() & 15);
  bind(again);
  for (size_t i = 0; i < program.steps.size(); i++) {
    if (program.steps[i].op != Op::Parameter) emit_lanes(step, program, i);
  }
  add(rax, program.lanes * program.element_size);
  cmp(rax, rdx);
  jump_if(Flag::Less, again);

  if (sum != program.steps.size()) {
    // Adds the upper half to the lower until one lane is left.
    const Xbyak::Xmm total(static_cast<int>(sum));
    const bool wide = is_wide(step.node->kind);
    for (int bytes = lanes_of(program, sum).getBit() / 16; bytes >= (wide ? 8 : 4); bytes /= 2) {
      bytes == 16 ? vextracti128(xmm15, Xbyak::Ymm(total.getIdx()), 1) : vpsrldq(xmm15, total, bytes);
      wide ? vpaddq(total, total, xmm15) : vpaddd(total, total, xmm15);
    }
    vmovq(rax, total);
  }
  vzeroupper();
  bind(done);
  if (step.result != kNoRegister) lea(result(step), ptr[rax + wide_input(step, VectorProgram::kSum)]);
}

}  // namespace heddle::runtime::jit::x64
