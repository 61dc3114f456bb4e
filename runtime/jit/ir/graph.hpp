#pragma once

#include <initializer_list>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "runtime/jit/ir/node.hpp"

namespace heddle::runtime::jit {

template <typename T>
using List = std::pmr::vector<T>;

struct Loop;

/// A block with several successors is the only predecessor of each, so no edge is critical.
struct Block {
  explicit Block(std::pmr::memory_resource* arena)
      : phis(arena), nodes(arena), predecessors(arena), successors(arena) {}

  /// Never reused. Tables of blocks are indexed by it.
  uint32_t id = 0;
  /// Rises along every edge except one that closes a loop.
  uint32_t order = 0;
  List<Node*> phis;
  List<Node*> nodes;
  Node* end = nullptr;
  /// A loop's header has two: the way in, and the latch.
  List<Block*> predecessors;
  List<Block*> successors;
  Block* dominator = nullptr;
  uint32_t dominator_depth = 0;
  /// Whether it dominates the block that the reducer is in.
  bool is_on_path = false;
  bool is_loop_header = false;
  /// Expected runs for each entry into the code.
  float frequency = 1;
  /// The innermost, as `find_loops` last left it.
  Loop* loop = nullptr;

  bool dominates(const Block& other) const;
};

/// Why a method cannot be compiled, or not as it was tried.
struct Bailout {
  std::string_view reason;
  /// Null if the fault is the size of the whole.
  Method* method = nullptr;
};

/// One compilation's nodes and blocks, which are freed with it.
class Graph {
 public:
  /// `objects` must be roots. `compiler`, unless null, is polled as the work goes on.
  Graph(std::vector<Ref>& objects, threading::Fiber* compiler) : objects_(objects), compiler_(compiler) {}

  /// By `Block::order`. The first is the entry.
  std::vector<Block*> blocks;
  uint32_t virtual_object_count = 0;
  /// For a seeded run: it takes the interpreter's steps, and keeps count of its depth in the stack.
  bool is_seeded = false;
  /// No allocation may be removed, since somebody looks at the objects of every step.
  bool shows_objects = false;

  std::pmr::memory_resource* arena() { return &arena_; }
  uint32_t node_count() const { return node_count_; }
  uint32_t block_count() const { return block_count_; }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (arena_.allocate(sizeof(T), alignof(T))) T{std::forward<Arguments>(arguments)...};
  }

  template <typename T>
  std::span<T> make_array(size_t count) {
    auto* items = static_cast<T*>(arena_.allocate(count * sizeof(T) + 1, alignof(T)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <typename T>
  std::span<T> copy(std::span<T> items) {
    const std::span<T> copied = make_array<T>(items.size());
    std::copy(items.begin(), items.end(), copied.begin());
    return copied;
  }

  /// The node is in no block yet.
  Node* make_node(Op op, Kind kind, std::span<Node* const> inputs, int64_t constant = 0);
  Node* make_node(Op op, Kind kind, std::initializer_list<Node*> inputs = {}, int64_t constant = 0) {
    return make_node(op, kind, std::span(inputs.begin(), inputs.size()), constant);
  }
  /// Its inputs are yet to be set.
  Node* make_phi(Block& block, Kind kind, size_t input_count);
  /// The block is not among `blocks` yet.
  Block* make_block();

  /// Equal constants are one node.
  Node* constant(Kind kind, int64_t bits);
  Node* integer(int64_t value) { return constant(Kind::Int, value); }
  Node* null() { return constant(Kind::Ref, 0); }
  Node* object(Object* object);
  /// These keep what they name from being unloaded under the code.
  Node* metadata(const Class& type);
  Node* metadata(const Method& method);
  Node* context();

  /// Good until the next `poll`.
  Object* object_in(const Node& constant) const {
    return constant.constant == 0 ? nullptr : objects_[constant.constant - 1].get();
  }

  /// Makes the code die with `type`, and `type` live while the code runs.
  void keep(const Class& type);
  /// The constants that do so.
  const std::vector<Node*>& tokens() const { return tokens_; }

  /// May collect, and let other fibers run.
  void poll();

 private:
  std::pmr::monotonic_buffer_resource arena_{size_t{64} << 10};
  std::vector<Ref>& objects_;
  threading::Fiber* compiler_;
  uint32_t node_count_ = 0;
  uint32_t block_count_ = 0;
  /// Chained through `next_with_hash`.
  std::array<Node*, 256> constants_{};
  Node* context_ = nullptr;
  std::vector<Node*> tokens_;
};

/// Takes the edge out of both blocks, and its input out of the phis.
void remove_edge(Block& from, Block& to);

}  // namespace heddle::runtime::jit
