#include "src/options/settings.hpp"

#include <fmt/core.h>

namespace heddle::cli {

const std::string* Settings::property(std::string_view name) const {
  for (const auto& [key, value] : vm.properties) {
    if (key == name) return &value;
  }
  return nullptr;
}

void Settings::set_property(std::string_view name, std::string_view value) {
  std::erase_if(vm.properties, [&](const auto& property) { return property.first == name; });
  vm.properties.emplace_back(name, value);
}

void Settings::add_numbered_property(std::string_view prefix, std::string_view value) {
  int number = 0;
  while (property(fmt::format("{}.{}", prefix, number)) != nullptr) ++number;
  set_property(fmt::format("{}.{}", prefix, number), value);
}

}  // namespace heddle::cli
