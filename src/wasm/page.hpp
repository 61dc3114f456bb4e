#pragma once

#include <span>
#include <string>
#include <string_view>

namespace heddle::cli {

struct PageFunction {
  std::string name;
  std::string_view descriptor;
};

/// A page that holds the module, and has a form for each of its exported methods.
std::string wasm_page(std::string_view title, std::span<const PageFunction> functions, std::string_view module);

}  // namespace heddle::cli
