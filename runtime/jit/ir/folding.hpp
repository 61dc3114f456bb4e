#pragma once

#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// A simpler value that equals `node`, which has no effect, or null. It may put the node's own inputs in order.
Node* fold(Reducer& reducer, Node& node);

/// The constant that `node` gives for its constant inputs, or null if that is left to the machine.
Node* evaluate(Graph& graph, const Node& node);

}  // namespace heddle::runtime::jit
