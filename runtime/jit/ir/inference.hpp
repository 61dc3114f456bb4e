#pragma once

#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// What follows for a node with no effect from what is known of its inputs here.
Facts infer_facts(const Reducer& reducer, const Node& node);

}  // namespace heddle::runtime::jit
