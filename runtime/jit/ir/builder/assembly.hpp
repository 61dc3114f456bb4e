#pragma once

#include <unordered_map>

#include "runtime/jit/ir/builder/builder.hpp"
#include "runtime/jit/ir/builder/bytecode_flow.hpp"
#include "runtime/jit/ir/reducer.hpp"

namespace heddle::runtime::jit {

/// A block that is waiting to go on, with the value that it has produced, if any.
struct Exit {
  Block* block;
  Node* value;
};
using Exits = std::vector<Exit>;

/// The graph under construction, which all the methods inlined into it share. It knows no bytecode.
class Assembly : public Reducer {
 public:
  Assembly(Graph& graph, Thread& compiler, const BuildRequest& request);

  Thread& compiler;
  const BuildRequest& request;
  Built built;

  const BytecodeFlow& flow_of(Method& method);

  /// Enters a new block that has its predecessors and phis.
  void start(Block& block);
  /// Goes on in a block that was left without an end. Null stands for code that cannot run.
  void go_on(Block* block);
  /// Leaves the block without an end, and returns it.
  Block* suspend();
  void suspend_to(Exits& exits, Node* value);

  /// Returns suspended blocks for true and for false. One that cannot run is null.
  std::pair<Block*, Block*> fork(Test test, float probability);
  /// Ends the block with `node`, and returns a suspended successor for each share of its frequency.
  std::vector<Block*> fan_out(Node* node, std::span<const float> shares);

  /// Makes the block in which these, two or more, meet. The caller adds phis and starts it.
  Block& join(std::span<Block* const> blocks);
  /// Goes on where the exits meet, and returns their value.
  Node* merge(const Exits& exits);

  /// Puts the blocks in their order.
  void finish();

  Node* integer(int64_t value) { return graph().integer(value); }
  Node* unary(Op op, Node* value) { return add(op, value->kind, {value}); }
  Node* convert(Kind kind, Node* value) { return add(Op::Convert, kind, {value}); }
  /// Between a real and its bits. Any other value stays as it is.
  Node* as_bits(Node* value);
  Node* from_bits(Kind kind, Node* bits);
  Node* value_of(Test test) { return select(test, integer(1), integer(0)); }
  Test is_null(Node* object) { return compare(Op::Equal, object, graph().null()); }
  Test is_instance(Node* object, Node* type, bool if_null, const Class* hint = nullptr);
  Node* class_of(Node* object) { return add(Op::ClassOf, Kind::Int, {object}); }

  /// Neither is added yet. `index` may be null.
  Node* make_load(Aliasing aliasing, BasicType type, Node* base, Node* index, int32_t offset);
  Node* make_store(Aliasing aliasing, BasicType type, Node* base, Node* index, int32_t offset, Node* value);
  Node* load(Aliasing aliasing, BasicType type, Node* base, int32_t offset) {
    return add(make_load(aliasing, type, base, nullptr, offset));
  }
  /// A word of metadata that never changes.
  Node* load_metadata(Node* base, int32_t offset) { return load(Aliasing::Final, BasicType::Int, base, offset); }

  /// The address of the frame that marks this run of compiled code.
  Node* marker_frame();
  /// Puts values in the scratch area, at their slots, leaving out the first `skipped`. Returns `marker_frame`.
  Node* store_in_scratch(std::span<Node* const> values, size_t skipped = 0);

  /// Calls a C function that cannot collect. The result is in the low bits of a `Long` or an `Int`.
  Node* call_leaf(const void* function, Kind result, std::span<Node* const> arguments, bool writes);
  Node* call_leaf_native(const Method& method, std::span<Node* const> arguments);

  /// The arguments of the method being compiled.
  std::vector<Node*> parameters();

 private:
  uint32_t next_order_ = 0;
  std::unordered_map<const Method*, BytecodeFlow> flows_;
};

/// What a descriptor in `context` says of a value. The verifier does not vouch for interfaces.
Facts declared_facts(const Class& context, std::string_view descriptor);

}  // namespace heddle::runtime::jit
