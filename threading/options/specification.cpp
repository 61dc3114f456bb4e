#include "threading/options/specification.hpp"

#include "threading/options/refuse.hpp"

namespace heddle::threading {

void Specification::apply() const {
  for (std::string_view rest = settings_; !rest.empty();) {
    rest.remove_prefix(1);
    const std::string_view setting = rest.substr(0, rest.find(','));
    apply(setting);
    rest.remove_prefix(setting.size());
  }
}

void Specification::apply(std::string_view setting) const {
  const std::string_view key = setting.substr(0, setting.find('='));
  const Offer offer = choose(key, fmt::format("{} parameter", name_), offers_);
  if (key == setting) refuse("{} {}:{} needs a value: {}={}", option_, name_, setting, key, offer.value_name);
  try {
    offer.apply(setting.substr(key.size() + 1));
  } catch (const std::invalid_argument& error) {
    refuse("{} {}:{}: {}", option_, name_, setting, error.what());
  }
}

}  // namespace heddle::threading
