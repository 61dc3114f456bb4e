#pragma once

// What `print` reads and shows. Nothing here runs Java code, loads a class or collects, so looking changes no run.
// Mistakes are thrown as std::invalid_argument.

#include "runtime/stepper/code_notes.hpp"

namespace heddle::runtime {

uint32_t parse_number(std::string_view word);

/// What names stand for.
struct NameScope {
  std::vector<Variable> locals;
  /// Of the frame. May be null.
  const Class* holder = nullptr;
  /// All that are loaded, the program's first.
  std::vector<Class*> classes;

  /// Null if there is none.
  const Class* find_class(const std::string& pattern) const;
};

/// A local by its name or as `$SLOT`, a field of the frame's class or `Class.field`, then any `.field` and `[index]`.
Value evaluate(std::string_view expression, const NameScope& scope);

/// With an object's fields, an array's first elements or all of a string.
std::string describe_fully(const Value& value);
/// A line for each.
std::string describe_statics(const Class& type);

}  // namespace heddle::runtime
