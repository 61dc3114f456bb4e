#include "src/wasm/page.hpp"

#include <fmt/core.h>

#include "src/stats/json_string.hpp"

namespace heddle::cli {

/// page.html
extern const char kWasmPageTemplate[];

std::string wasm_page(std::string_view title, std::span<const PageFunction> functions, std::string_view module) {
  std::string list;
  for (const PageFunction& function : functions) {
    list +=
        fmt::format("{}[{},{}]", list.empty() ? "" : ",", json_string(function.name), json_string(function.descriptor));
  }
  std::string hex;
  for (const char byte : module) hex += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  std::string data;
  // No name can then end the script element.
  for (const char letter :
       fmt::format(R"({{"title":{},"functions":[{}],"module":"{}"}})", json_string(title), list, hex)) {
    data += letter == '<' ? "\\u003c" : std::string{letter};
  }
  constexpr std::string_view kPlace = "DATA GOES HERE";
  std::string page = kWasmPageTemplate;
  return page.replace(page.find(kPlace), kPlace.size(), data);
}

}  // namespace heddle::cli
