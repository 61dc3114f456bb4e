#pragma once

#include <string>

#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit {

/// A line for each block and node.
std::string describe(const Graph& graph);
std::string describe(const Node& node);

}  // namespace heddle::runtime::jit
