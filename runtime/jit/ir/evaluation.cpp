#include <bit>
#include <optional>

#include "runtime/execution/arithmetic.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/jit/ir/folding.hpp"

namespace heddle::runtime::jit {
namespace {

using namespace arithmetic;
using Result = std::optional<uint64_t>;

template <typename T>
Result convert(T value, Kind to) {
  if (to == Kind::Float) return to_bits(static_cast<float>(value));
  if (to == Kind::Double) return to_bits(static_cast<double>(value));
  if constexpr (std::is_integral_v<T>) {
    return int64_t{value};
  } else {
    return to == Kind::Int ? to_integer<int32_t>(value) : to_integer<int64_t>(value);
  }
}

template <typename T>
Result evaluate_integer(const Node& node, T a, T b) {
  const auto bits = static_cast<Unsigned<T>>(a);
  const auto distance = static_cast<int32_t>(b);
  switch (node.op) {
    case Op::Add: return add(a, b);
    case Op::Sub: return subtract(a, b);
    case Op::Mul: return multiply(a, b);
    case Op::Div: return b == 0 ? Result() : divide(a, b);
    case Op::Rem: return b == 0 ? Result() : arithmetic::remainder(a, b);
    case Op::Neg: return subtract<T>(0, a);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return shift_left(a, distance);
    case Op::Shr: return shift_right(a, distance);
    case Op::Ushr: return shift_right_unsigned(a, distance);
    case Op::BitCount: return std::popcount(bits);
    case Op::LeadingZeros: return std::countl_zero(bits);
    case Op::TrailingZeros: return std::countr_zero(bits);
    case Op::Narrow: return narrow(node.type, bits);
    case Op::Below: return bits < static_cast<Unsigned<T>>(b);
    default: return {};
  }
}

/// Arithmetic on a NaN is left to the machine, since the bits of its result depend on the instruction.
template <typename T>
Result evaluate_real(const Node& node, T a, T b) {
  const auto unless_nan = [](T value) { return std::isnan(value) ? Result() : to_bits(value); };
  switch (node.op) {
    case Op::Add: return unless_nan(a + b);
    case Op::Sub: return unless_nan(a - b);
    case Op::Mul: return unless_nan(a * b);
    case Op::Div: return unless_nan(a / b);
    case Op::Neg: return unless_nan(-a);
    case Op::LessOrEqual: return a <= b;
    default: return {};
  }
}

template <typename T>
Result evaluate_as(const Node& node) {
  const auto a = from_bits<T>(node.input(0)->constant);
  const auto b = from_bits<T>(node.value()->constant);
  switch (node.op) {
    case Op::Equal: return a == b;
    case Op::Less: return a < b;
    case Op::Order: return compare(a, b, static_cast<int32_t>(node.constant));
    case Op::Convert: return convert(a, node.kind);
    case Op::Reinterpret: return to_bits(a);
    default:
      if constexpr (std::is_integral_v<T>) {
        return evaluate_integer(node, a, b);
      } else {
        return evaluate_real(node, a, b);
      }
  }
}

}  // namespace

Node* evaluate(Graph& graph, const Node& node) {
  Result result;
  switch (node.input(0)->kind) {
    case Kind::Int: result = evaluate_as<int32_t>(node); break;
    case Kind::Long: result = evaluate_as<int64_t>(node); break;
    case Kind::Float: result = evaluate_as<float>(node); break;
    case Kind::Double: result = evaluate_as<double>(node); break;
    default: break;
  }
  return result ? graph.constant(node.kind, static_cast<int64_t>(*result)) : nullptr;
}

}  // namespace heddle::runtime::jit
