#include "runtime/jit/ir/inference.hpp"

#include <algorithm>
#include <bit>

namespace heddle::runtime::jit {
namespace {

using Wide = __int128;

constexpr Facts kFalse{0, 0};
constexpr Facts kTrue{1, 1};
constexpr Facts kEither{0, 1};

int bits_in(Kind kind) { return kind == Kind::Long ? 64 : 32; }

Facts of_product(Kind kind, const Facts& a, const Facts& b) {
  const auto [min, max] =
      std::minmax({Wide{a.min} * b.min, Wide{a.min} * b.max, Wide{a.max} * b.min, Wide{a.max} * b.max});
  return Facts::between(kind, min, max);
}

Facts of_shift(const Node& node, const Facts& a, const Facts& b) {
  if (!b.is_single()) return node.op != Op::Shl && a.min >= 0 ? Facts{0, a.max} : Facts::any(node.kind);
  const auto distance = static_cast<int>(b.min & (bits_in(node.kind) - 1));
  if (node.op == Op::Shl) return Facts::between(node.kind, Wide{a.min} << distance, Wide{a.max} << distance);
  if (node.op == Op::Shr || a.min >= 0) return {a.min >> distance, a.max >> distance};
  return Facts::between(node.kind, 0, (Wide{1} << (bits_in(node.kind) - distance)) - 1);
}

Facts of_arithmetic(const Node& node, const Facts& a, const Facts& b) {
  const Facts any = Facts::any(node.kind);
  switch (node.op) {
    case Op::Add: return Facts::between(node.kind, Wide{a.min} + b.min, Wide{a.max} + b.max);
    case Op::Sub: return Facts::between(node.kind, Wide{a.min} - b.max, Wide{a.max} - b.min);
    case Op::Mul: return of_product(node.kind, a, b);
    case Op::Div:
      return b.min > 0 ? Facts{std::min<int64_t>(a.min / b.min, 0), std::max<int64_t>(a.max / b.min, 0)} : any;
    case Op::Rem:
      if (b.min > 0) return {a.min >= 0 ? 0 : 1 - b.max, b.max - 1};
      return a.min >= 0 ? Facts{0, a.max} : any;
    case Op::And:
      if (a.min < 0 && b.min < 0) return any;
      return {0, std::min(a.min >= 0 ? a.max : any.max, b.min >= 0 ? b.max : any.max)};
    case Op::Or:
    case Op::Xor:
      if (a.min < 0 || b.min < 0) return any;
      return Facts::between(node.kind, 0, (Wide{1} << std::bit_width(static_cast<uint64_t>(a.max | b.max))) - 1);
    case Op::Shl:
    case Op::Shr:
    case Op::Ushr: return of_shift(node, a, b);
    default: return any;
  }
}

Facts of_equality(const Node& node, const Facts& a, const Facts& b) {
  if (node.input(0) == node.input(1)) return kTrue;
  if (a.max < b.min || b.max < a.min) return kFalse;
  const auto is_distinct = [](const Node* value) { return value->is_allocation() || value->is_constant(); };
  if (is_distinct(node.input(0)) && is_distinct(node.input(1))) return kFalse;
  return (a.is_non_null() || b.is_non_null()) && b.type != nullptr && a.excludes(*b.type) ? kFalse : kEither;
}

Facts of_comparison(const Reducer& reducer, const Node& node, const Facts& a, const Facts& b) {
  if (is_real(node.input(0)->kind)) return kEither;
  if (node.op == Op::Equal) return of_equality(node, a, b);
  if (node.input(0) == node.input(1)) return kFalse;
  if (node.op == Op::Below && (a.min < 0 || b.min < 0)) return a.max < 0 && b.min >= 0 ? kFalse : kEither;
  if (a.max < b.min) return kTrue;
  if (a.min >= b.max) return kFalse;
  // Where neither is negative, the signed and the unsigned comparison agree.
  const Op twin = node.op == Op::Less ? Op::Below : Op::Less;
  return a.min >= 0 && b.min >= 0 && reducer.knows(twin, node.input(0), node.input(1), true) ? kTrue : kEither;
}

}  // namespace

Facts infer_facts(const Reducer& reducer, const Node& node) {
  if (is_real(node.kind)) return {};
  const Facts& a = reducer.facts(node.input(0));
  switch (node.op) {
    case Op::Equal:
    case Op::Less:
    case Op::Below:
    case Op::LessOrEqual: return of_comparison(reducer, node, a, reducer.facts(node.input(1)));
    case Op::InstanceOf: return kEither;
    case Op::Order: return {-1, 1};
    case Op::Select: return either(reducer.facts(node.input(1)), reducer.facts(node.input(2)));
    case Op::Neg: return Facts::between(node.kind, -Wide{a.max}, -Wide{a.min});
    case Op::Convert:
      return is_real(node.input(0)->kind) ? Facts::any(node.kind) : Facts::between(node.kind, a.min, a.max);
    case Op::Narrow: return Facts::any(node.type);
    case Op::BitCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: return {0, bits_in(node.input(0)->kind)};
    case Op::ArrayLength: return {0, INT32_MAX - 2};
    case Op::MirrorOf: return node.facts;
    default:
      return node.inputs.size() == 2 ? of_arithmetic(node, a, reducer.facts(node.input(1))) : Facts::any(node.kind);
  }
}

}  // namespace heddle::runtime::jit
