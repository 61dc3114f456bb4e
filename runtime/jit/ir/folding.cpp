#include "runtime/jit/ir/folding.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/execution/arithmetic.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/jit/ir/inference.hpp"

namespace heddle::runtime::jit {
namespace {

bool commutes(const Node& node) {
  if (node.op == Op::Equal) return true;
  return !is_real(node.kind) &&
         (node.op == Op::Add || node.op == Op::Mul || node.op == Op::And || node.op == Op::Or || node.op == Op::Xor);
}

bool is_power_of_two(int64_t value) { return value > 0 && std::has_single_bit(static_cast<uint64_t>(value)); }

class Folder {
 public:
  Folder(Reducer& reducer, Node& node)
      : reducer_(reducer), graph_(reducer.graph()), node_(node), a_(node.input(0)), b_(node.value()) {}

  Node* fold() {
    switch (node_.op) {
      case Op::Equal: return fold_equal();
      case Op::Less: return fold_less();
      case Op::Below: return fold_below();
      case Op::InstanceOf: return fold_instance_of();
      case Op::Select: return fold_select();
      case Op::Narrow: return facts(a_).is_within(Facts::any(node_.type)) ? a_ : nullptr;
      case Op::Reinterpret: return a_->op == Op::Reinterpret ? a_->input(0) : nullptr;
      case Op::Convert: return a_->kind == node_.kind ? a_ : undoes_widening() ? a_->input(0) : nullptr;
      case Op::ClassOf: return facts(a_).is_exact ? graph_.metadata(*facts(a_).type) : nullptr;
      case Op::MirrorOf: return a_->is_constant() ? graph_.object(a_->metadata<Class>().mirror().get()) : nullptr;
      case Op::ArrayLength: return fold_length();
      case Op::Load: return fold_metadata_load();
      default:
        if (is_real(node_.kind) || node_.inputs.size() != 2 || node_.op == Op::Order) return nullptr;
        if (node_.op == Op::LessOrEqual) return nullptr;
        return b_->is_constant() ? fold_with_constant(b_->constant) : fold_variables();
    }
  }

 private:
  const Facts& facts(const Node* node) const { return reducer_.facts(node); }
  Node* like(int64_t value) const { return graph_.constant(node_.kind, value); }
  Node* negation(Node* condition) const { return reducer_.binary(Op::Xor, condition, graph_.integer(1)); }
  Node* condition(Op relation, Node* a, Node* b) const { return reducer_.add(relation, Kind::Int, {a, b}); }

  /// For a replacement of which less can be inferred than of the node.
  Node* with_own_facts(Node* replacement) const {
    reducer_.refine(replacement, infer_facts(reducer_, node_));
    return replacement;
  }

  bool undoes_widening() const {
    return node_.kind == Kind::Int && a_->op == Op::Convert && a_->kind == Kind::Long &&
           a_->input(0)->kind == Kind::Int;
  }

  Node* fold_variables() const {
    if (a_ == b_ && (node_.op == Op::Sub || node_.op == Op::Xor)) return like(0);
    if (a_ == b_ && (node_.op == Op::And || node_.op == Op::Or)) return a_;
    if (node_.op == Op::Sub && a_->op == Op::Add && a_->input(0) == b_) return a_->input(1);
    if (node_.op == Op::Sub && a_->op == Op::Add && a_->input(1) == b_) return a_->input(0);
    if (node_.op == Op::Sub && a_->is(0)) return reducer_.add(Op::Neg, node_.kind, {b_});
    return nullptr;
  }

  Node* fold_with_constant(int64_t value) const {
    const bool associates = a_->op == node_.op && commutes(node_) && a_->input(1)->is_constant();
    if (associates)
      return with_own_facts(reducer_.binary(node_.op, a_->input(0), reducer_.binary(node_.op, a_->input(1), b_)));
    const auto log = [&] { return graph_.integer(std::countr_zero(static_cast<uint64_t>(value))); };
    switch (node_.op) {
      case Op::Add:
      case Op::Or:
      case Op::Xor: return value == 0 ? a_ : nullptr;
      case Op::Sub: return reducer_.binary(Op::Add, a_, like(arithmetic::subtract<int64_t>(0, value)));
      case Op::Mul: return is_power_of_two(value) ? reducer_.binary(Op::Shl, a_, log()) : nullptr;
      case Op::And:
        return value == -1 || (value < INT64_MAX && is_power_of_two(value + 1) && facts(a_).is_within({0, value}))
                   ? a_
                   : nullptr;
      case Op::Shl:
      case Op::Shr:
      case Op::Ushr: return (value & (node_.kind == Kind::Long ? 63 : 31)) == 0 ? a_ : nullptr;
      case Op::Div:
        if (value == 1 || value == -1) return reducer_.binary(Op::Mul, a_, b_);
        return is_power_of_two(value) && facts(a_).min >= 0 ? reducer_.binary(Op::Shr, a_, log()) : nullptr;
      case Op::Rem: return value == 0 ? nullptr : fold_remainder(value);
      default: return nullptr;
    }
  }

  /// Goes by way of the quotient, which is often wanted too, and later becomes a multiplication.
  Node* fold_remainder(int64_t divisor) const {
    if (is_power_of_two(divisor) && facts(a_).min >= 0) return reducer_.binary(Op::And, a_, like(divisor - 1));
    return with_own_facts(reducer_.binary(Op::Sub, a_, reducer_.binary(Op::Mul, reducer_.binary(Op::Div, a_, b_), b_)));
  }

  /// The power of two by which `fold_remainder` has divided to make `value`, or 0.
  static int64_t divisor_of_remainder(const Node& value) {
    if (value.op != Op::Sub || is_real(value.kind) || value.input(1)->op != Op::Shl) return 0;
    const Node& quotient = *value.input(1)->input(0);
    if (quotient.op != Op::Div || quotient.input(0) != value.input(0) || !quotient.input(1)->is_constant()) return 0;
    const int64_t divisor = quotient.input(1)->constant;
    return is_power_of_two(divisor) && value.input(1)->input(1)->is(std::countr_zero(static_cast<uint64_t>(divisor)))
               ? divisor
               : 0;
  }

  Node* fold_equal() const {
    if (const int64_t divisor = b_->is(0) ? divisor_of_remainder(*a_) : 0)
      return condition(Op::Equal, reducer_.binary(Op::And, a_->input(0), graph_.constant(a_->kind, divisor - 1)), b_);
    if (is_condition(a_->op) && b_->is_constant() && facts(b_).is_within({0, 1})) return b_->is(1) ? a_ : negation(a_);
    if (a_->op == Op::Order && b_->is(0)) return condition(Op::Equal, a_->input(0), a_->input(1));
    if (a_->op == Op::Xor && b_->is_constant() && a_->input(1)->is_constant()) {
      return condition(Op::Equal, a_->input(0), reducer_.binary(Op::Xor, a_->input(1), b_));
    }
    if (a_->op != Op::MirrorOf) return nullptr;
    if (b_->op == Op::MirrorOf) return condition(Op::Equal, a_->input(0), b_->input(0));
    if (!b_->is_constant() || b_->facts.type != a_->facts.type) return nullptr;
    return condition(Op::Equal, a_->input(0), graph_.metadata(mirrored_class(graph_.object_in(*b_))));
  }

  Node* fold_less() const {
    const bool on_left = a_->op == Op::Order && b_->is(0);
    if (!on_left && !(b_->op == Op::Order && a_->is(0))) return nullptr;
    const Node& order = on_left ? *a_ : *b_;
    Node* lesser = order.input(on_left ? 0 : 1);
    Node* greater = order.input(on_left ? 1 : 0);
    const bool holds_if_unordered = order.constant == (on_left ? -1 : 1);
    return holds_if_unordered ? negation(condition(Op::LessOrEqual, greater, lesser))
                              : condition(Op::Less, lesser, greater);
  }

  /// An index that is masked with one less than the length, as hash tables do, or is a remainder by it.
  Node* fold_below() const {
    if (facts(b_).min <= 0) return nullptr;
    const auto is_last_index = [&](const Node* mask) {
      return mask->op == Op::Add && mask->input(0) == b_ && mask->input(1)->is(-1);
    };
    const bool is_masked = a_->op == Op::And && (is_last_index(a_->input(0)) || is_last_index(a_->input(1)));
    const bool is_remainder = a_->op == Op::Rem && a_->input(1) == b_ && facts(a_).min >= 0;
    return is_masked || is_remainder || is_last_index(a_) ? graph_.integer(1) : nullptr;
  }

  Node* fold_instance_of() const {
    const Facts& object = facts(a_);
    node_.is_non_null = object.is_non_null();
    if (object.is_null()) return graph_.integer(node_.constant);
    if (!b_->is_constant()) return nullptr;
    const Class& type = b_->metadata<Class>();
    const bool passes = object.is_instance_of(type) || (type.super == nullptr && !type.is_primitive());
    if (!passes && !object.excludes(type)) return nullptr;
    if (passes == (node_.constant != 0)) return graph_.integer(node_.constant);
    Node* is_null = condition(Op::Equal, a_, graph_.null());
    return passes ? negation(is_null) : is_null;
  }

  Node* fold_select() const {
    const Test test = reducer_.test(a_);
    Node* if_true = node_.input(1);
    if (test.is_always(true) || if_true == b_) return if_true;
    if (test.is_always(false)) return b_;
    if (test.condition != a_) return reducer_.select(test, if_true, b_);
    if (node_.kind != Kind::Int) return nullptr;
    if (if_true->is(1) && b_->is(0)) return a_;
    return if_true->is(0) && b_->is(1) ? negation(a_) : nullptr;
  }

  Node* fold_length() const {
    if (a_->op == Op::NewArray) return a_->input(0);
    Object* array = a_->is_constant() ? graph_.object_in(*a_) : nullptr;
    return array != nullptr && class_of(array).is_array() ? graph_.integer(static_cast<Array*>(array)->length)
                                                          : nullptr;
  }

  /// A zero may yet change: a class that has had no instance need not be linked, and so have its vtable.
  Node* fold_metadata_load() const {
    if (a_->kind != Kind::Int || !a_->is_constant() || a_->is(0) || node_.type != BasicType::Int) return nullptr;
    auto& word = *reinterpret_cast<int32_t*>(&a_->metadata<std::byte>() + node_.constant);
    const int32_t value = std::atomic_ref(word).load(std::memory_order_acquire);
    return value != 0 ? graph_.integer(value) : nullptr;
  }

  Reducer& reducer_;
  Graph& graph_;
  Node& node_;
  /// The first input and the last.
  Node* a_;
  Node* b_;
};

}  // namespace

Node* fold(Reducer& reducer, Node& node) {
  if (std::all_of(node.inputs.begin(), node.inputs.end(), [](const Node* input) { return input->is_constant(); })) {
    if (Node* constant = evaluate(reducer.graph(), node)) return constant;
  }
  if (commutes(node) && node.input(0)->is_constant()) std::swap(node.inputs[0], node.inputs[1]);
  return Folder(reducer, node).fold();
}

}  // namespace heddle::runtime::jit
