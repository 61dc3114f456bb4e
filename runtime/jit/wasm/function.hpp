#pragma once

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/wasm/linkage.hpp"

namespace heddle::runtime::jit::wasm {

/// The definition of a method's function. Reals are passed as their bits. An exception is passed up in a global.
std::string write_function(const Method& method, Graph& graph, Linkage& linkage);

/// Runs a class's initialiser, and those of its supertypes, unless they have been started.
std::string write_initialisation(const Method& initialiser, Linkage& linkage);

}  // namespace heddle::runtime::jit::wasm
