#pragma once

#include <vector>

#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit::x64 {

/// The order for the code: each block is followed by its likeliest successor where it can be, and cold ones come last.
std::vector<const Block*> lay_out_blocks(const Graph& graph);

}  // namespace heddle::runtime::jit::x64
