#include "runtime/jit/wasm/expressions.hpp"

#include <bit>

#include "runtime/jit/wasm/support.hpp"

namespace heddle::runtime::jit::wasm {

std::string as_bits(Kind kind, std::string value) {
  return is_real(kind) ? fmt::format("({}.reinterpret_{} {})", bits_type_name(kind), type_name(kind), value)
                       : std::move(value);
}

std::string from_bits(Kind kind, std::string bits) {
  return is_real(kind) ? fmt::format("({}.reinterpret_{} {})", type_name(kind), bits_type_name(kind), bits)
                       : std::move(bits);
}

std::string narrowed(BasicType type, std::string value) {
  switch (type) {
    case BasicType::Byte: return fmt::format("(i32.extend8_s {})", value);
    case BasicType::Short: return fmt::format("(i32.extend16_s {})", value);
    case BasicType::Char: return fmt::format("(i32.and {} (i32.const 65535))", value);
    default: return value;
  }
}

std::string Expressions::value(const Node* node) {
  if (!node->is_constant()) return fmt::format("(local.get $v{})", node->id);
  const int64_t bits = node->kind == Kind::Ref ? linkage_.address_of(graph_.object_in(*node)) : node->constant;
  return from_bits(node->kind, fmt::format("({}.const {})", bits_type_name(node->kind), bits));
}

std::string Expressions::inputs(const Node& node, size_t first) {
  std::string text;
  for (const Node* input : node.inputs.subspan(first)) text += ' ' + value(input);
  return text;
}

/// The instruction of that name for the type of the first input.
std::string Expressions::apply(std::string_view name, const Node& node) {
  return fmt::format("({}.{}{})", type_name(node.input(0)->kind), name, inputs(node));
}

std::string Expressions::operation(const Node& node) {
  const std::string_view type = type_name(node.kind);
  const auto first = [&] { return value(node.input(0)); };
  switch (node.op) {
    case Op::Add: return apply("add", node);
    case Op::Sub: return apply("sub", node);
    case Op::Mul: return apply("mul", node);
    case Op::Div: return divide(node);
    case Op::Rem: return apply("rem_s", node);
    case Op::Neg:
      return is_real(node.kind) ? apply("neg", node) : fmt::format("({0}.sub ({0}.const 0) {1})", type, first());
    case Op::And: return apply("and", node);
    case Op::Or: return apply("or", node);
    case Op::Xor: return apply("xor", node);
    case Op::Shl: return shift("shl", node);
    case Op::Shr: return shift("shr_s", node);
    case Op::Ushr: return shift("shr_u", node);
    case Op::RotateRight: return shift("rotr", node);
    case Op::BitCount: return count("popcnt", node);
    case Op::LeadingZeros: return count("clz", node);
    case Op::TrailingZeros: return count("ctz", node);
    case Op::Abs: return apply("abs", node);
    case Op::Sqrt: return apply("sqrt", node);
    case Op::Floor: return apply("floor", node);
    case Op::Ceiling: return apply("ceil", node);
    case Op::Nearest: return apply("nearest", node);
    case Op::MulHigh: return fmt::format("(call $multiply_high{})", inputs(node));
    case Op::ReverseBytes: return fmt::format("(call $reverse_bytes_{}{})", type, inputs(node));
    case Op::MultiplyAdd: return fmt::format("(call $multiply_add_{}{})", type, inputs(node));
    // Ahead of time, no other C function is called.
    case Op::CallLeaf: return fmt::format("(call $remainder_{}{})", type, inputs(node));
    case Op::Convert: return convert(node);
    case Op::Narrow: return narrowed(node.type, first());
    case Op::Reinterpret:
      return is_real(node.kind) ? from_bits(node.kind, first()) : as_bits(node.input(0)->kind, first());
    case Op::Order: return order(node);
    case Op::Select: return fmt::format("(select{} {})", inputs(node, 1), first());
    case Op::Equal:
      if (node.input(0)->op != Op::ClassOf) return apply("eq", node);
      return fmt::format("(i32.eq {} {})", first(), class_number(node.input(1)));
    case Op::Less: return apply(is_real(node.input(0)->kind) ? "lt" : "lt_s", node);
    case Op::Below: return apply("lt_u", node);
    case Op::LessOrEqual: return apply("le", node);
    case Op::InstanceOf: return instance_of(node);
    case Op::ClassOf: return fmt::format("(i32.load16_u offset=4 {})", first());
    case Op::ArrayLength: return fmt::format("(i32.load offset={} {})", Array::kLengthOffset, first());
    case Op::Load:
    case Op::Store: return access(node);
    case Op::Parameter: return fmt::format("(local.get $p{})", node.constant);
    case Op::CallRoutine:
      return fmt::format("(i32.const {})", linkage_.exception_of(static_cast<Routine>(node.constant)));
    case Op::New:
    case Op::NewArray:
      return fmt::format("(call $allocate (i32.const {}) {})", linkage_.number_of(node.metadata<Class>()),
                         node.op == Op::New ? "(i32.const 0)" : first());
    default: throw std::logic_error(fmt::format("the WebAssembly back end does not know {}", name_of(node.op)));
  }
}

/// WebAssembly traps where the quotient overflows, and Java wraps.
std::string Expressions::divide(const Node& node) {
  if (is_real(node.kind)) return apply("div", node);
  if (!node.input(1)->facts.contains(-1)) return apply("div_s", node);
  return fmt::format("(if (result {0}) ({0}.eq {2} ({0}.const -1)) (then ({0}.sub ({0}.const 0) {1})) (else {3}))",
                     type_name(node.kind), value(node.input(0)), value(node.input(1)), apply("div_s", node));
}

std::string Expressions::shift(std::string_view name, const Node& node) {
  if (node.input(1)->kind == node.kind) return apply(name, node);
  return fmt::format("(i64.{} {} (i64.extend_i32_u {}))", name, value(node.input(0)), value(node.input(1)));
}

std::string Expressions::count(std::string_view name, const Node& node) {
  return node.input(0)->kind == Kind::Long ? fmt::format("(i32.wrap_i64 {})", apply(name, node)) : apply(name, node);
}

std::string Expressions::convert(const Node& node) {
  const Kind from = node.input(0)->kind;
  const bool widens = is_wide(node.kind);
  const std::string_view verb = is_real(node.kind) ? (!is_real(from) ? "convert"
                                                      : widens       ? "promote"
                                                                     : "demote")
                                                   : (is_real(from) ? "trunc_sat"
                                                      : widens      ? "extend"
                                                                    : "wrap");
  const bool has_sign = is_real(node.kind) != is_real(from) || verb == "extend";
  return fmt::format("({}.{}_{}{}{})", type_name(node.kind), verb, type_name(from), has_sign ? "_s" : "", inputs(node));
}

std::string Expressions::order(const Node& node) {
  if (!is_real(node.input(0)->kind)) return fmt::format("(i32.sub {} {})", apply("gt_s", node), apply("lt_s", node));
  return node.constant < 0 ? fmt::format("(i32.sub {} (i32.eqz {}))", apply("gt", node), apply("ge", node))
                           : fmt::format("(i32.sub (i32.eqz {}) {})", apply("le", node), apply("lt", node));
}

/// Where the graph has the address of a class, the module has its number.
std::string Expressions::class_number(const Node* word) {
  return word->is_constant() ? fmt::format("(i32.const {})", linkage_.number_of(word->metadata<Class>())) : value(word);
}

std::string Expressions::instance_of(const Node& node) {
  const std::string object = value(node.input(0));
  const Node* wanted = node.input(1);
  // A class that is not constant is the component of an array, and so has no subtypes.
  const std::string test =
      wanted->is_constant() ? "call " + linkage_.subtype_test(wanted->metadata<Class>()) : "i32.eq " + value(wanted);
  return fmt::format("(if (result i32) {0} (then ({1} (i32.load16_u offset=4 {0}))) (else (i32.const {2})))", object,
                     test, node.constant);
}

std::string Expressions::access(const Node& node) {
  const bool stores = node.op == Op::Store;
  const Kind kind = kind_of(node.type);
  if (node.field != nullptr) {
    const std::string variable = linkage_.variable(*node.field);
    return stores ? fmt::format("(global.set {} {})", variable, as_bits(kind, value(node.value())))
                  : from_bits(kind, fmt::format("(global.get {})", variable));
  }
  // The only metadata that is read is the component of an array's class.
  if (node.aliasing == Aliasing::Final)
    return fmt::format("(i32.sub {} (i32.const {}))", class_number(node.input(0)), kDimension);

  const unsigned size = size_of(node.type);
  const std::string width = size >= 4 ? ""
                                      : fmt::format("{}{}", size * 8,
                                                    stores                         ? ""
                                                    : node.type == BasicType::Char ? "_u"
                                                                                   : "_s");
  return fmt::format("({}.{}{} offset={} (i32.add {} (i32.shl {} (i32.const {}))){})", type_name(kind),
                     stores ? "store" : "load", width, node.constant, value(node.input(0)), value(node.index()),
                     std::countr_zero(size), inputs(node, 2));
}

}  // namespace heddle::runtime::jit::wasm
