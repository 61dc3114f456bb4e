#include "runtime/jit/ir/facts.hpp"

#include <algorithm>

namespace heddle::runtime::jit {

Kind kind_of(BasicType type) {
  switch (type) {
    case BasicType::Void: return Kind::Void;
    case BasicType::Long: return Kind::Long;
    case BasicType::Float: return Kind::Float;
    case BasicType::Double: return Kind::Double;
    case BasicType::Object:
    case BasicType::Array: return Kind::Ref;
    default: return Kind::Int;
  }
}

BasicType type_of(Kind kind) { return BasicType{"VIJFDL"[static_cast<int>(kind)]}; }

Facts Facts::any(Kind kind) {
  if (kind == Kind::Int) return {INT32_MIN, INT32_MAX};
  return kind == Kind::Ref ? Facts{0, UINT32_MAX} : Facts{};
}

Facts Facts::any(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return {0, 1};
    case BasicType::Byte: return {INT8_MIN, INT8_MAX};
    case BasicType::Char: return {0, UINT16_MAX};
    case BasicType::Short: return {INT16_MIN, INT16_MAX};
    default: return any(kind_of(type));
  }
}

Facts Facts::between(Kind kind, __int128 min, __int128 max) {
  const Facts all = any(kind);
  return min < all.min || max > all.max ? all : Facts{static_cast<int64_t>(min), static_cast<int64_t>(max)};
}

Facts Facts::instance_or_null(const Class& type) {
  return {0, UINT32_MAX, &type, type.element().is_primitive() || type.element().is_final()};
}

bool Facts::excludes(const Class& other) const {
  if (type == nullptr || type->is_subtype_of(other)) return false;
  return is_exact || !(other.is_subtype_of(*type) || type->element().is_interface() || other.element().is_interface());
}

Facts both(const Facts& a, const Facts& b) {
  const bool a_says_more = b.type == nullptr || a.is_exact || (!b.is_exact && a.is_instance_of(*b.type));
  const Facts& typed = a_says_more ? a : b;
  Facts result{std::max(a.min, b.min), std::min(a.max, b.max), typed.type, typed.is_exact};
  // Facts contradict only in code that cannot run, where any range will do.
  return result.min <= result.max ? result : a;
}

Facts either(const Facts& a, const Facts& b) {
  Facts result{std::min(a.min, b.min), std::max(a.max, b.max)};
  if (a.is_null() || b.is_null()) {
    const Facts& other = a.is_null() ? b : a;
    return {result.min, result.max, other.type, other.is_exact};
  }
  if (a.type == nullptr || b.type == nullptr) return result;
  result.type = a.type;
  while (!b.type->is_subtype_of(*result.type)) result.type = result.type->super;
  result.is_exact = a.is_exact && b.is_exact && a.type == b.type;
  return result;
}

Facts element_facts(const Facts& array, BasicType type) {
  const bool is_known = type == BasicType::Object && array.type != nullptr && array.type->component != nullptr;
  return is_known ? Facts::instance_or_null(*array.type->component) : Facts::any(type);
}

}  // namespace heddle::runtime::jit
