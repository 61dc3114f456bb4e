#pragma once

#include "runtime/jit/ir/graph.hpp"
#include "runtime/jit/wasm/linkage.hpp"

namespace heddle::runtime::jit::wasm {

/// Between a real number and its bits. Any other value stays as it is.
std::string as_bits(Kind kind, std::string value);
std::string from_bits(Kind kind, std::string bits);
/// Cuts an int down to `type`, and extends it again.
std::string narrowed(BasicType type, std::string value);

/// The text of the nodes that neither call nor decide where to go. Each node that has a value has a local.
class Expressions {
 public:
  Expressions(const Graph& graph, Linkage& linkage) : graph_(graph), linkage_(linkage) {}

  /// Reads a node that has been computed.
  std::string value(const Node* node);
  /// The values of the inputs from `first` on, each after a space.
  std::string inputs(const Node& node, size_t first = 0);
  /// Computes a node, or carries it out.
  std::string operation(const Node& node);

 private:
  std::string apply(std::string_view name, const Node& node);
  std::string divide(const Node& node);
  std::string shift(std::string_view name, const Node& node);
  std::string count(std::string_view name, const Node& node);
  std::string convert(const Node& node);
  std::string order(const Node& node);
  std::string class_number(const Node* word);
  std::string instance_of(const Node& node);
  std::string access(const Node& node);

  const Graph& graph_;
  Linkage& linkage_;
};

}  // namespace heddle::runtime::jit::wasm
