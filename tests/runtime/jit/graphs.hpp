#pragma once

// Small graphs, built through the reducer as the parser builds them, over a few classes that no JDK has loaded.

#include <gtest/gtest.h>

#include <functional>
#include <optional>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {

/// `circle` and the final `square` extend `shape`, which has the fields. `text` and the interface are unrelated.
struct Types {
  Class& object;
  Class& shape;
  Class& circle;
  Class& square;
  Class& text;
  Class& interface;
  Class& ints;
  Class& shapes;
  Class& circles;
  Field& x;
  Field& y;
  Field& next;
};

const Types& types();

class GraphTest : public testing::Test {
 protected:
  GraphTest();

  Node* integer(int64_t value) { return graph.integer(value); }
  Node* parameter(Kind kind = Kind::Int);
  Node* parameter_between(int64_t min, int64_t max);
  /// Not null.
  Node* instance_of(const Class& type);
  Node* binary(Op op, Node* a, Node* b) { return code->binary(op, a, b); }
  Node* plus(Node* a, int64_t b) { return binary(Op::Add, a, graph.constant(a->kind, b)); }
  jit::Test less(Node* a, Node* b) { return code->compare(Op::Less, a, b); }
  Node* length_of(Node* array) { return code->add(Op::ArrayLength, Kind::Int, {array}); }

  /// A state that keeps these values.
  const State* state(std::initializer_list<Node*> values = {});
  Node* add_with_state(Op op, Kind kind, std::initializer_list<Node*> inputs = {}, int64_t constant = 0);
  /// Null if it is not needed.
  Node* guard(jit::Test passes, std::initializer_list<Node*> kept = {});
  Node* check_index(Node* array, Node* index) { return guard(code->compare(Op::Below, index, length_of(array))); }
  Node* call(Node* argument) { return add_with_state(Op::Call, Kind::Int, {integer(0), argument}); }
  Node* allocate(const Class& type, Node* length = nullptr);
  Node* load(Node* object, const Field& field, bool is_ordered = false);
  Node* store(Node* object, const Field& field, Node* value);
  Node* load_element(Node* array, Node* index, BasicType type = BasicType::Int);
  Node* store_element(Node* array, Node* index, Node* value);

  /// Returns what merges the arms' values, unless they are null.
  Node* branch(jit::Test test, const std::function<Node*()>& if_true, const std::function<Node*()>& if_false,
               float probability = 0.5F);
  /// `for (i = first; goes_on(i); i += step) body(i)`. Returns `i`.
  Node* loop(Node* first, const std::function<jit::Test(Node*)>& goes_on, int step,
             const std::function<void(Node*)>& body);
  /// `for (i = 0; i < limit; i++) body(i)`.
  Node* loop(Node* limit, const std::function<void(Node*)>& body);

  /// Ends the graph with a `Return`, after which passes may run.
  Node* finish(Node* result);

  std::vector<Node*> all(Op op) const;
  size_t count(Op op) const { return all(op).size(); }
  size_t count_in_loops(Op op);

  std::vector<Ref> objects;
  Graph graph{objects, nullptr};
  std::optional<Reducer> code{std::in_place, graph};
  Method method;

 private:
  Block& start(Block& block);
  std::array<Block*, 2> fork(jit::Test test, float probability);
  Node* access(Op op, Aliasing aliasing, BasicType type, std::initializer_list<Node*> inputs, int64_t offset);

  int64_t parameter_count_ = 0;
};

/// What a node that only computes gives when the parameters have these values.
int64_t compute(const Node& node, std::span<const int64_t> parameters);

}  // namespace heddle::runtime::jit
