#pragma once

#include <bit>
#include <vector>

#include "runtime/jit/ir/loops.hpp"

namespace heddle::runtime::jit::x64 {

/// A set of values, by number.
class ValueSet {
 public:
  ValueSet() = default;
  ValueSet(Graph& graph, size_t capacity) : words_(graph.make_array<uint64_t>(capacity / 64 + 1)) {}

  bool contains(uint32_t value) const { return (words_[value / 64] >> value % 64 & 1) != 0; }
  void add(uint32_t value) { words_[value / 64] |= uint64_t{1} << value % 64; }
  void remove(uint32_t value) { words_[value / 64] &= ~(uint64_t{1} << value % 64); }
  void assign(const ValueSet& other) { std::copy(other.words_.begin(), other.words_.end(), words_.begin()); }
  void add_all(const ValueSet& other) {
    for (size_t i = 0; i < words_.size(); i++) words_[i] |= other.words_[i];
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < words_.size(); i++) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        visit(static_cast<uint32_t>(i * 64 + std::countr_zero(rest)));
    }
  }

 private:
  std::span<uint64_t> words_;
};

/// Whether it needs a register or a slot to be kept in.
inline bool needs_place(const Node* value) { return value->op != Op::Constant && value->op != Op::Context; }

/// Where each value is needed. A position is a node's place in the order of the blocks.
class Liveness {
 public:
  static constexpr uint32_t kNever = UINT32_MAX;

  struct Value {
    Node* node;
    /// It is live nowhere outside these.
    uint32_t first = kNever;
    uint32_t last = 0;
    /// A phi that it flows into, or the register that it is first wanted in.
    const Node* phi = nullptr;
    uint8_t wanted_in = UINT8_MAX;
    struct Use {
      uint32_t position;
      const Use* next;
    };
    /// As an input outside cold blocks, in order.
    const Use* uses = nullptr;
  };

  /// A value's last use in a block.
  struct LastUse {
    uint32_t position;
    uint32_t value;
    /// It is in the node's state, and so must outlast the node's call.
    bool is_late;
  };

  struct Span {
    /// Of its phis, and of its end.
    uint32_t first = 0;
    uint32_t last = 0;
    /// Without its phis.
    ValueSet live_in;
    ValueSet live_out;
    /// Latest first.
    std::span<LastUse> last_uses;
  };

  /// Numbers the values, in their `id`. The graph's loops must be known.
  Liveness(Graph& graph, std::span<Loop* const> loops);

  std::vector<Value> values;
  /// By block.
  std::vector<Span> spans;

  /// How far ahead of `position` the value is next an input, going round `loop`, unless that is null, if need be.
  uint32_t distance_to_use(uint32_t value, uint32_t position, const Loop* loop) const;
  /// Where it is first an input in the loop.
  uint32_t first_use_in(uint32_t value, const Loop& loop) const;

 private:
  void number_values();
  void scan(Block& block);
  void note_input(uint32_t value, uint32_t position);

  Graph& graph_;
  /// By value, the last block whose scan met a use of it, counting from 1.
  std::vector<uint32_t> seen_in_;
  std::vector<LastUse> last_uses_;
};

}  // namespace heddle::runtime::jit::x64
