#include "runtime/jit/x64/lowering.hpp"

#include <bit>

#include "runtime/jit/ir/induction.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

/// Leaves room to add a header's size and an element's.
constexpr int64_t kMostDisplacement = 1 << 27;

class Lowering {
 public:
  Lowering(Graph& graph, Block& block) : graph_(graph), block_(block) {}

  void run(std::vector<Node*>& nodes) {
    nodes.assign(block_.nodes.begin(), block_.nodes.end());
    block_.nodes.clear();
    for (Node* node : nodes) {
      lower(*node);
      if (node->replacement == nullptr) block_.nodes.push_back(node);
    }
    lower(*block_.end);
  }

 private:
  void lower(Node& node) {
    switch (node.op) {
      case Op::Guard:
      case Op::Branch:
      case Op::Select: return absorb_condition(node);
      case Op::Load:
      case Op::Store: return absorb_index(node);
      case Op::MonitorExit: return set_inputs(node, {node.input(0), graph_.integer(0)});
      case Op::Div:
        if (!is_real(node.kind) && node.input(1)->is_constant())
          node.replacement = quotient(node.input(0), node.input(1)->constant);
        return;
      default: return;
    }
  }

  void set_inputs(Node& node, std::initializer_list<Node*> inputs) {
    node.inputs = graph_.make_array<Input>(inputs.size());
    std::copy(inputs.begin(), inputs.end(), node.inputs.begin());
  }

  Node* emit(Op op, Kind kind, std::initializer_list<Node*> inputs) {
    Node* node = block_.nodes.emplace_back(graph_.make_node(op, kind, inputs));
    node->block = &block_;
    return node;
  }
  Node* emit(Op op, Node* a, Node* b) { return emit(op, a->kind, {a, b}); }
  Node* shift(Op op, Node* a, int distance) { return emit(op, a, graph_.integer(distance)); }

  /// A type test is too long to repeat in other blocks, and a class that is no constant may be unloaded by a later
  /// node.
  bool may_absorb(const Node& condition) const {
    if (condition.op != Op::InstanceOf) return is_condition(condition.op);
    return condition.block == &block_ && (condition.input(1)->is_constant() || block_.nodes.back() == &condition);
  }

  void absorb_condition(Node& node) {
    const Node* condition = node.input(0);
    if (!may_absorb(*condition)) {
      condition = graph_.make_node(Op::Less, Kind::Int, {graph_.integer(0), node.input(0)});
    }
    Node* a = condition->input(0);
    Node* b = condition->input(1);
    if (condition->op == Op::Equal && a->op == Op::ClassOf && b->is_constant()) {
      condition = std::exchange(a, a->input(0));
    } else if (condition->op == Op::Equal && a->op == Op::And && b->is(0) && is_immediate(*a->input(1))) {
      b = a->input(1);
      condition = std::exchange(a, a->input(0));
    }
    if (condition->op == Op::Below && b->op == Op::ArrayLength && b->block == &block_) {
      condition = std::exchange(b, b->input(0));
    }
    node.condition = condition;
    node.op == Op::Select ? set_inputs(node, {a, b, node.input(1), node.input(2)}) : set_inputs(node, {a, b});
  }

  void absorb_index(Node& access) {
    Node* index = access.index();
    if (index == nullptr) return;
    const auto [rest, amount] = index->is_constant() ? Offset{nullptr, index->constant} : split_offset(index);
    // A negative int would need its sign extended.
    const bool may_stay = rest == nullptr || rest->kind == Kind::Long || rest->facts.min >= 0;
    if (amount <= -kMostDisplacement || amount >= kMostDisplacement || !may_stay) return;
    access.constant += amount * (access.aliasing == Aliasing::Element ? size_of(access.type) : 1);
    if (rest != nullptr) {
      access.inputs[1] = rest;
    } else {
      access.op == Op::Store ? set_inputs(access, {access.input(0), access.value()})
                             : set_inputs(access, {access.input(0)});
    }
  }

  /// Division by an invariant integer, after Granlund and Montgomery. Null where the instruction is left to do it.
  Node* quotient(Node* dividend, int64_t divisor) {
    const int bits = dividend->kind == Kind::Long ? 64 : 32;
    const uint64_t size = divisor < 0 ? -static_cast<uint64_t>(divisor) : divisor;
    if (size < 2 || divisor == Facts::any(dividend->kind).min) return nullptr;
    const int log = static_cast<int>(std::bit_width(size - 1));
    const auto factor = static_cast<int64_t>((static_cast<unsigned __int128>(1) << (bits - 1 + log)) / size + 1);
    Node* result = nullptr;
    if (std::has_single_bit(size)) {
      Node* bias = shift(Op::Ushr, shift(Op::Shr, dividend, bits - 1), bits - log);
      result = shift(Op::Shr, emit(Op::Add, dividend, bias), log);
    } else {
      Node* multiplier = graph_.constant(Kind::Long, factor);
      if (bits == 64) {
        result = shift(Op::Shr, emit(Op::Add, emit(Op::MulHigh, dividend, multiplier), dividend), log - 1);
      } else {
        Node* product = emit(Op::Mul, emit(Op::Convert, Kind::Long, {dividend}), multiplier);
        result = emit(Op::Convert, Kind::Int, {shift(Op::Shr, product, 31 + log)});
      }
      if (dividend->facts.min < 0) result = emit(Op::Sub, result, shift(Op::Shr, dividend, bits - 1));
    }
    return divisor < 0 ? emit(Op::Neg, result->kind, {result}) : result;
  }

  Graph& graph_;
  Block& block_;
};

Use use_in_test(const Node& test, Op condition, size_t input) {
  if (input >= 2 || is_real(test.input(0)->kind)) return Use::Register;
  if (condition == Op::ArrayLength) return input == 0 ? Use::OrImmediate : Use::Register;
  if (condition == Op::InstanceOf || condition == Op::ClassOf) return input == 0 ? Use::Register : Use::OrImmediate;
  if (input == 1) return is_immediate(*test.input(0)) ? Use::OrImmediate : Use::OrImmediateOrSlot;
  return test.input(1)->is_constant() ? Use::Register : Use::OrImmediate;
}

}  // namespace

void lower(Graph& graph) {
  std::vector<Node*> nodes;
  for (Block* block : graph.blocks) {
    graph.poll();
    Lowering(graph, *block).run(nodes);
  }
}

Use use_of(const Node& node, size_t input) {
  switch (node.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::And:
    case Op::Or:
    case Op::Xor: return input == 1 ? Use::OrImmediateOrSlot : Use::Register;
    case Op::Shl:
    case Op::Shr:
    case Op::Ushr:
    case Op::RotateRight:
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::CompareAndSet:
    case Op::CompareAndExchange: return input == 1 ? Use::OrImmediate : Use::Register;
    case Op::Guard:
    case Op::Branch:
    case Op::Select: return use_in_test(node, node.condition->op, input);
    case Op::Store: return input + 1 == node.inputs.size() ? Use::OrImmediate : Use::Register;
    case Op::NewArray: return Use::OrImmediate;
    case Op::Call:
    case Op::CallLeaf:
    case Op::CallRoutine:
    case Op::KeepAlive:
    case Op::Return:
    case Op::Throw: return Use::Anywhere;
    default: return is_condition(node.op) ? use_in_test(node, node.op, input) : Use::Register;
  }
}

Register argument_register(const Node& node, size_t input) {
  switch (node.op) {
    case Op::Call: return input == 0 ? kRax : kJavaArguments[input - 1];
    case Op::CallLeaf: return kCArguments[input];
    case Op::CallRoutine:
    case Op::Return:
    case Op::Throw: return kRoutineArguments[input];
    default: return kNoRegister;
  }
}

RegisterSet destroyed_by(const Node& node) {
  if (node.op == Op::VectorLoop) return kRealRegisters;
  return node.op == Op::Call ? ~RegisterSet{0} : node.op == Op::CallLeaf ? ~kKeptByC : 0;
}

}  // namespace heddle::runtime::jit::x64
