#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/jdk/options.hpp"

namespace heddle::runtime {

using Properties = std::vector<std::pair<std::string, std::string>>;

/// The system properties that the VM supplies, then the user's. A later one wins.
Properties initial_properties(const Options& options);

/// Sets what the library gets when it asks for them.
void offer_properties(Properties properties);
const Properties& offered_properties();

}  // namespace heddle::runtime
