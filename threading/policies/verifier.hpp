#pragma once

#include <memory>

#include "threading/policy.hpp"

namespace heddle::threading {

/// `policy`, with a check that ends the process if it loses a fiber or returns one that is not ready.
std::unique_ptr<Policy> verified(std::unique_ptr<Policy> policy, unsigned workers);

}  // namespace heddle::threading
