// The parser's choice among the opcodes, and the instructions that need nothing but the frame.

#include <cmath>

#include "runtime/execution/boxing.hpp"
#include "runtime/execution/constants.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Opcode;
using classfile::Tag;

constexpr bool is_between(Opcode opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }
constexpr int distance(Opcode from, Opcode to) { return static_cast<int>(to) - static_cast<int>(from); }

/// In the order of the array instructions.
BasicType element_type(int position) { return BasicType{"IJFDLBCS"[position]}; }

/// The C library finds the quotient a bit at a time. One division finds any that a double can hold, or the next one up,
/// and a remainder is always exact.
template <typename Real>
[[gnu::target("avx2,fma")]] uint64_t real_remainder(uint64_t a_bits, uint64_t b_bits) {
  const double a = from_bits<Real>(a_bits);
  const double b = std::fabs(from_bits<Real>(b_bits));
  const double quotient = std::trunc(std::fabs(a) / b);
  if (!(quotient < 0x1p52) || std::isinf(b))
    return to_bits(std::fmod(from_bits<Real>(a_bits), from_bits<Real>(b_bits)));
  const double left = std::fma(-quotient, b, std::fabs(a));
  return to_bits(static_cast<Real>(std::copysign(left < 0 ? left + b : left, a)));
}

}  // namespace

void Parser::execute() {
  const classfile::Instruction& instruction = *instruction_;
  const Opcode opcode = instruction.opcode;
  if (is_local_load(opcode)) return push(slots_[instruction.index]);
  if (is_local_store(opcode)) {
    Node* value = slots_[instruction.index] = pop();
    if (is_wide(value->kind)) slots_[instruction.index + 1] = nullptr;
    return;
  }
  if (is_invoke(opcode)) return invoke();
  if (is_stack_shuffle(opcode)) return shuffle_stack();
  if (is_between(opcode, Opcode::AconstNull, Opcode::Ldc2W)) return load_constant();
  if (is_between(opcode, Opcode::Iaload, Opcode::Saload))
    return load_element(element_type(distance(Opcode::Iaload, opcode)));
  if (is_between(opcode, Opcode::Iastore, Opcode::Sastore))
    return store_element(element_type(distance(Opcode::Iastore, opcode)));
  if (is_between(opcode, Opcode::Iadd, Opcode::Dcmpg)) return execute_arithmetic();
  if (is_between(opcode, Opcode::Ireturn, Opcode::Return)) return return_value();
  if (info(opcode).flow != classfile::Flow::Next) take_step();
  if (is_between(opcode, Opcode::Ifeq, Opcode::IfAcmpne)) {
    // Each family runs eq, ne, lt, ge, gt, le.
    const int position = distance(Opcode::Ifeq, opcode) % 6;
    return branch(position < 2 ? Op::Equal : Op::Less, position >= 4, position % 2 != 0);
  }
  switch (opcode) {
    case Opcode::Nop: return;
    case Opcode::Ifnull:
    case Opcode::Ifnonnull: return branch(Op::Equal, false, opcode == Opcode::Ifnonnull);
    case Opcode::Goto:
    case Opcode::GotoW: return jump(instruction.target);
    case Opcode::Tableswitch:
    case Opcode::Lookupswitch: return switch_on(pop());
    case Opcode::Getstatic:
    case Opcode::Getfield: return get_field(opcode == Opcode::Getstatic);
    case Opcode::Putstatic:
    case Opcode::Putfield: return put_field(opcode == Opcode::Putstatic);
    case Opcode::New: return new_object();
    case Opcode::Newarray:
    case Opcode::Anewarray:
    case Opcode::Multianewarray: return new_array();
    case Opcode::Checkcast:
    case Opcode::Instanceof: return test_class(opcode == Opcode::Checkcast);
    default: break;
  }
  Node* object = pop();
  check_not_null(object);
  switch (opcode) {
    case Opcode::Arraylength: return push(code_.add(Op::ArrayLength, Kind::Int, {object}));
    case Opcode::Athrow: return throw_exception(object);
    case Opcode::Monitorenter: return enter_monitor(object, instruction.next_bci());
    case Opcode::Monitorexit: return exit_monitor(object);
    default: fatal(fmt::format("{} cannot be compiled", info(opcode).mnemonic));
  }
}

void Parser::execute_arithmetic() {
  const Opcode opcode = instruction_->opcode;
  if (opcode == Opcode::Iinc) {
    Node*& local = slots_[instruction_->index];
    local = code_.binary(Op::Add, local, code_.integer(instruction_->constant));
    return;
  }
  Node* b = pop();
  if (is_between(opcode, Opcode::Ineg, Opcode::Dneg)) return push(code_.unary(Op::Neg, b));
  if (is_between(opcode, Opcode::I2l, Opcode::D2f))
    return push(code_.convert(kind_of(BasicType{info(opcode).pushes[0]}), b));
  if (is_between(opcode, Opcode::I2b, Opcode::I2s))
    return push(code_.narrow(BasicType{"BCS"[distance(Opcode::I2b, opcode)]}, b));
  Node* a = pop();
  if (opcode >= Opcode::Lcmp) {
    const int unordered = opcode == Opcode::Lcmp ? 0 : opcode == Opcode::Fcmpl || opcode == Opcode::Dcmpl ? -1 : 1;
    return push(code_.add(Op::Order, Kind::Int, {a, b}, unordered));
  }
  constexpr Op kForEachKind[] = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem};
  constexpr Op kForIntegers[] = {Op::Shl, Op::Shr, Op::Ushr, Op::And, Op::Or, Op::Xor};
  const Op op = opcode < Opcode::Ishl ? kForEachKind[distance(Opcode::Iadd, opcode) / 4]
                                      : kForIntegers[distance(Opcode::Ishl, opcode) / 2];
  if (op == Op::Rem && is_real(a->kind)) {
    const auto function = a->kind == Kind::Float ? real_remainder<float> : real_remainder<double>;
    return push(code_.call_leaf(reinterpret_cast<const void*>(function), a->kind,
                                std::array{code_.as_bits(a), code_.as_bits(b)}, false));
  }
  if ((op == Op::Div || op == Op::Rem) && !is_real(a->kind)) check(code_.test(b), Routine::MakeDivision);
  push(code_.binary(op, a, b));
}

void Parser::shuffle_stack() {
  const classfile::OpcodeInfo& facts = info(instruction_->opcode);
  std::array<Node*, 4> popped{};
  top_ -= facts.pops.size();
  std::copy_n(slots_.begin() + top_, facts.pops.size(), popped.begin());
  for (const char name : facts.pushes) slots_[top_++] = popped[facts.pops.find(name)];
}

void Parser::load_constant() {
  const classfile::Instruction& instruction = *instruction_;
  if (instruction.opcode == Opcode::AconstNull) return push(graph_.null());
  if (instruction.opcode < Opcode::Ldc) {
    return push(
        code_.convert(kind_of(BasicType{info(instruction.opcode).pushes[0]}), code_.integer(instruction.constant)));
  }
  const classfile::ConstantPool& pool = holder().pool();
  const Kind kind = kind_of(value_type(pool.loadable_descriptor(instruction.index)));
  if (kind != Kind::Ref && pool.tag(instruction.index) != Tag::Dynamic) {
    return push(
        graph_.constant(kind, is_wide(kind) ? pool.long_value(instruction.index) : pool.integer(instruction.index)));
  }
  if (!is_linked_here()) return trap(TrapReason::Unresolved);
  Object* value = resolve_constant(code_.compiler, holder(), instruction.index)->get();
  push(kind == Kind::Ref ? graph_.object(value) : graph_.constant(kind, static_cast<int64_t>(unbox(value)->bits)));
}

}  // namespace heddle::runtime::jit
