#pragma once

#include <string_view>

namespace heddle::threading {

/// One `key=value` of an option such as `--gc NAME:key=value,...`.
template <typename Target>
struct Parameter {
  std::string_view name;
  std::string_view value_name;
  std::string_view summary;
  /// Throws std::invalid_argument for a bad value.
  void (*apply)(std::string_view value, Target& target);
};

}  // namespace heddle::threading
