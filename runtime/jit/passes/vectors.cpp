// Each time round, the loop's header first does as many whole vectors as remain, up to a bound, and the scalar body
// goes on from there. So the scalar loop serves for the remainder, and its poll for both.

#include <algorithm>
#include <optional>

#include "runtime/jit/ir/induction.hpp"
#include "runtime/jit/ir/vector_program.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

using Step = VectorProgram::Step;

/// Between two polls.
constexpr int32_t kMostElements = 1024;
constexpr int64_t kMostDistance = 1 << 20;

class Vectoriser {
 public:
  Vectoriser(Graph& graph, Loop& loop) : graph_(graph), loop_(loop), header_(*loop.header) {}

  void run() {
    if (header_.end->op != Op::Branch || header_.nodes.size() != 1 || header_.end->input(0) != header_.nodes[0]) return;
    const Node& test = *header_.nodes[0];
    const List<Node*>& body = header_.successors[0]->nodes;
    const auto end = std::ranges::find(body, Op::RoundEnd, &Node::op);
    if (test.op != Op::Less || end == body.end() || !loop_.is_invariant(test.input(1))) return;
    counter_ = test.input(0);
    if (!find_phis(**end) || !std::all_of(body.begin(), end, [&](Node* node) { return translate(*node); })) return;
    const bool has_effect = sum_ != nullptr || std::ranges::count(steps_, Op::Store, &Step::op) != 0;
    if (has_effect && is_sound() && lane_count() != 0 && steps_.size() <= VectorProgram::kMostSteps &&
        inputs_.size() <= VectorProgram::kMostInputs) {
      rewrite_header(test.input(1));
    }
  }

 private:
  /// The loop may carry its counter, which rises by one, and one sum.
  bool find_phis(const Node& round_end) {
    size_t found = 0;
    bool counts = false;
    for (size_t i = 0; i < round_end.inputs.size(); i += 2) {
      Node* phi = round_end.input(i);
      Node* next = round_end.input(i + 1);
      if (phi->op != Op::Phi || phi->block != &header_) continue;
      found++;
      if (phi == counter_) {
        counts = phi->kind == Kind::Int && split_offset(next).base == phi && split_offset(next).amount == 1;
      } else if (sum_ == nullptr && next->op == Op::Add && (next->input(0) == phi) != (next->input(1) == phi)) {
        sum_ = phi;
        next_sum_ = next;
      } else {
        return false;
      }
    }
    return counts && found == header_.phis.size();
  }

  uint8_t input_for(Node* value) {
    const auto found = std::find(inputs_.begin() + VectorProgram::kSum + 1, inputs_.end(), value);
    if (found != inputs_.end()) return found - inputs_.begin();
    inputs_.push_back(value);
    return inputs_.size() - 1;
  }

  bool add_step(const Node* value, Step step) {
    steps_.push_back(step);
    values_.push_back(value);
    return steps_.size() <= VectorProgram::kMostSteps;
  }

  /// The sum is no operand, since a lane holds only a part of it.
  std::optional<uint8_t> operand(Node* value) {
    const auto found = std::ranges::find(values_, value);
    if (found != values_.end()) return found - values_.begin();
    if (!loop_.is_invariant(value)) return std::nullopt;
    add_step(value, {Op::Parameter, value->kind, input_for(value)});
    return steps_.size() - 1;
  }

  bool translate_access(Node& access) {
    if (access.aliasing != Aliasing::Element || access.type == BasicType::Object ||
        !loop_.is_invariant(access.input(0)))
      return false;
    const auto [base, distance] = split_offset(access.index());
    const int size = static_cast<int>(size_of(access.type));
    if (base != counter_ || std::abs(distance) > kMostDistance || (element_size_ != 0 && element_size_ != size))
      return false;
    element_size_ = size;
    const std::optional<uint8_t> value = access.op == Op::Store ? operand(access.value()) : 0;
    return value && add_step(&access, {access.op, kind_of(access.type), input_for(access.input(0)), *value,
                                       static_cast<int32_t>(distance), access.type});
  }

  bool translate(Node& node) {
    if (node.op == Op::Load || node.op == Op::Store) return translate_access(node);
    if (split_offset(&node).base == counter_) return true;
    if (&node == next_sum_) {
      const std::optional<uint8_t> term = operand(node.input(node.input(0) == sum_ ? 1 : 0));
      return term && add_step(nullptr, {Op::Phi, node.kind, *term});
    }
    const bool has_lanes = node.op == Op::Add || node.op == Op::Sub || node.op == Op::And || node.op == Op::Or ||
                           node.op == Op::Xor || (node.op == Op::Mul && node.kind != Kind::Long) ||
                           (node.op == Op::Div && is_real(node.kind));
    const bool shifts = node.op == Op::Shl || node.op == Op::Ushr || (node.op == Op::Shr && node.kind == Kind::Int);
    const bool widens = node.op == Op::Convert && node.kind == Kind::Long && node.input(0)->kind == Kind::Int;
    const bool narrows = node.op == Op::Narrow && node.type != BasicType::Boolean;
    if (!has_lanes && !(shifts && node.input(1)->is_constant()) && !widens && !narrows) return false;
    const std::optional<uint8_t> a = operand(node.input(0));
    const std::optional<uint8_t> b = has_lanes ? operand(node.input(1)) : 0;
    const auto distance = static_cast<int32_t>(shifts ? node.input(1)->constant & (is_wide(node.kind) ? 63 : 31) : 0);
    return a && b && add_step(&node, {node.op, node.kind, *a, *b, distance, node.type});
  }

  /// Any two arrays may be one, so where there is a store every access must be at the same index.
  bool is_sound() const {
    const auto store = std::ranges::find(steps_, Op::Store, &Step::op);
    return element_size_ != 0 && (store == steps_.end() || std::ranges::all_of(steps_, [&](const Step& step) {
                                    return (step.op != Op::Load && step.op != Op::Store) ||
                                           step.constant == store->constant;
                                  }));
  }

  /// Whether the bits that a step gives within an element depend on no higher ones.
  bool keeps_to_element(const Step& step) const {
    if (step.op == Op::Narrow) return static_cast<int>(size_of(step.type)) >= element_size_;
    constexpr Op kOps[] = {Op::Parameter, Op::Load, Op::Store, Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor};
    return step.kind == Kind::Int && std::ranges::count(kOps, step.op) != 0;
  }

  /// 0 for a loop that mixes longs with stores of narrow elements.
  int lane_count() const {
    const bool is_narrow = element_size_ < 4;
    if (is_narrow && std::ranges::all_of(steps_, [&](const Step& step) { return keeps_to_element(step); }))
      return VectorProgram::kVectorBytes / element_size_;
    if (std::ranges::none_of(steps_, [](const Step& step) { return is_wide(step.kind); }))
      return VectorProgram::kVectorBytes / 4;
    return is_narrow && std::ranges::count(steps_, Op::Store, &Step::op) != 0 ? 0 : VectorProgram::kVectorBytes / 8;
  }

  Node* emit(Op op, Kind kind, std::span<Node* const> inputs, int64_t constant = 0) {
    Node* node = graph_.make_node(op, kind, inputs, constant);
    node->block = &header_;
    header_.nodes.insert(header_.nodes.end() - 1, node);
    return node;
  }
  Node* emit(Op op, std::initializer_list<Node*> inputs) {
    return emit(op, Kind::Int, std::span(inputs.begin(), inputs.size()));
  }

  /// Puts a new phi in the place of one whose uses are to see what the vectors have made of it.
  Node* renew(Node* phi) {
    std::erase(header_.phis, phi);
    Node* fresh = graph_.make_phi(header_, phi->kind, 0);
    fresh->inputs = phi->inputs;
    return fresh;
  }

  void rewrite_header(Node* limit) {
    const int lanes = lane_count();
    Node* first = renew(counter_);
    Node* left = emit(Op::Sub, {limit, first});
    Node* most = graph_.integer(kMostElements);
    left = emit(Op::Select, {emit(Op::Below, {left, most}), left, most});
    left = emit(Op::Select, {emit(Op::Less, {first, limit}), left, graph_.integer(0)});
    Node* count = emit(Op::And, {left, graph_.integer(-lanes)});

    inputs_[VectorProgram::kFirst] = first;
    inputs_[VectorProgram::kCount] = count;
    inputs_[VectorProgram::kSum] = sum_ != nullptr ? renew(sum_) : count;
    for (Node*& input : inputs_) {
      if (is_real(input->kind))
        input = emit(Op::Reinterpret, is_wide(input->kind) ? Kind::Long : Kind::Int, std::array{input});
    }
    const auto* program = graph_.make<VectorProgram>(graph_.copy(std::span(steps_)), element_size_, lanes);
    Node* vectors =
        emit(Op::VectorLoop, sum_ != nullptr ? sum_->kind : Kind::Void, inputs_, reinterpret_cast<int64_t>(program));
    if (sum_ != nullptr) sum_->replacement = vectors;
    counter_->replacement = emit(Op::Add, {first, count});
    counter_->replacement->facts = counter_->facts;
  }

  Graph& graph_;
  Loop& loop_;
  Block& header_;
  Node* counter_ = nullptr;
  Node* sum_ = nullptr;
  const Node* next_sum_ = nullptr;
  int element_size_ = 0;
  std::vector<Node*> inputs_{nullptr, nullptr, nullptr};
  std::vector<Step> steps_;
  /// By step, the node whose lanes it gives.
  std::vector<const Node*> values_;
};

}  // namespace

void vectorise(Graph& graph, Loop& loop) { Vectoriser(graph, loop).run(); }

}  // namespace heddle::runtime::jit
