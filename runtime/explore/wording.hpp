#pragma once

// Classes, places and values as a report shows them: briefly. None of these collects.

#include <string>

#include "runtime/execution/stack_trace.hpp"
#include "runtime/seeded/director.hpp"

namespace heddle::runtime {

/// "HashMap$Node", "int[]".
std::string short_name(const Class& type);

/// "HashMap.put".
std::string short_name(const Method& method);

/// "Bank.java:12", or the method if the class names no source.
std::string source_line(const Location& location);

/// The path of the class's source below the root of a source tree, or an empty string.
std::string source_path(const Class& type);

/// "3", "Account@1b6d", or a short string in quotes.
std::string describe_value(BasicType type, uint64_t bits);

/// "reads Bank.total = 3", "locks Account@1b6d".
std::string describe_step(const Step& step);

/// "3", or "3 -> 4" if the step changes it.
std::string describe_values(const Step& step);

}  // namespace heddle::runtime
