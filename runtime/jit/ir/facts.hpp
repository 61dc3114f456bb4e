#pragma once

#include <cstdint>

#include "runtime/classes/class.hpp"

namespace heddle::runtime::jit {

/// What a value is in a register. A pointer to metadata is an `Int`.
enum class Kind : uint8_t { Void, Int, Long, Float, Double, Ref };

Kind kind_of(BasicType type);
BasicType type_of(Kind kind);

constexpr bool is_real(Kind kind) { return kind == Kind::Float || kind == Kind::Double; }
constexpr bool is_wide(Kind kind) { return kind == Kind::Long || kind == Kind::Double; }

/// What is known of a value. A reference has a range too, in which only 0, for null, means anything.
struct Facts {
  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;
  /// If the value is not null, it is an instance of this.
  const Class* type = nullptr;
  bool is_exact = false;

  static Facts any(Kind kind);
  /// Of a field or an element of that type.
  static Facts any(BasicType type);
  /// Everything of the kind, if the bounds do not fit it.
  static Facts between(Kind kind, __int128 min, __int128 max);
  /// Exact if the type can have no subtype.
  static Facts instance_or_null(const Class& type);
  static Facts exactly(const Class& type) { return {1, UINT32_MAX, &type, true}; }

  bool is_single() const { return min == max; }
  bool is_null() const { return max == 0; }
  bool is_non_null() const { return min > 0; }
  bool contains(int64_t value) const { return min <= value && value <= max; }
  bool is_within(const Facts& other) const { return min >= other.min && max <= other.max; }
  bool is_instance_of(const Class& other) const { return type != nullptr && type->is_subtype_of(other); }
  /// Whether only null could be both this and an `other`.
  bool excludes(const Class& other) const;

  bool operator==(const Facts&) const = default;
};

/// What holds if both do.
Facts both(const Facts& a, const Facts& b);
/// What holds if either does.
Facts either(const Facts& a, const Facts& b);
/// What holds of an element of that type in such an array.
Facts element_facts(const Facts& array, BasicType type);

}  // namespace heddle::runtime::jit
