#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace heddle::threading {

/// Rejects a setting.
template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace heddle::threading
