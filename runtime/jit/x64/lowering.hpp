#pragma once

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/x64/registers.hpp"

namespace heddle::runtime::jit::x64 {

/// Reshapes the graph so that each node is a short run of instructions. After it, a `Guard`, a `Branch` or a `Select`
/// has its condition's two inputs in place of the condition, which may also be `And`, for no bits in common, or
/// `ClassOf`, for an object of exactly a class, or `ArrayLength`, for an index that is below an array's.
void lower(Graph& graph);

/// Where a node can take an input from, beside a register.
enum class Use : uint8_t { Register, OrImmediate, OrImmediateOrSlot, Anywhere };

Use use_of(const Node& node, size_t input);

/// The register in which a call takes an input, or `kNoRegister`.
Register argument_register(const Node& node, size_t input);

/// The registers whose values a node destroys.
RegisterSet destroyed_by(const Node& node);

}  // namespace heddle::runtime::jit::x64
