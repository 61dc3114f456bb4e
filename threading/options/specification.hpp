#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <type_traits>

#include "threading/options/choices.hpp"
#include "threading/options/parameter.hpp"

namespace heddle::threading {

/// The argument `NAME[:key=value,...]` of an option that chooses a collector or a policy.
class Specification {
 public:
  /// `option` is for messages. Both strings must outlive this.
  Specification(std::string_view option, std::string_view text)
      : option_(option), name_(text.substr(0, text.find(':'))), settings_(text.substr(name_.size())) {}

  [[nodiscard]] std::string_view name() const { return name_; }

  /// Makes `parameters` known as keys, which will be applied to `target`.
  template <typename Target>
  void offer(std::span<const Parameter<std::type_identity_t<Target>>> parameters, Target& target) {
    for (const Parameter<Target>& parameter : parameters) {
      const auto apply = [&parameter, &target](std::string_view value) { parameter.apply(value, target); };
      offers_.emplace_back(parameter.name, Offer{parameter.value_name, apply});
    }
  }

  /// Applies the settings from left to right. Throws std::invalid_argument with a message that names the one at fault.
  void apply() const;

 private:
  struct Offer {
    std::string_view value_name;
    std::function<void(std::string_view)> apply;
  };

  void apply(std::string_view setting) const;

  std::string_view option_;
  std::string_view name_;
  /// Each with the colon or comma before it.
  std::string_view settings_;
  Choices<Offer> offers_;
};

}  // namespace heddle::threading
