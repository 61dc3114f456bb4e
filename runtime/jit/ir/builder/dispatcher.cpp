#include "runtime/jit/ir/builder/dispatcher.hpp"

#include <algorithm>

namespace heddle::runtime::jit {
namespace {

constexpr size_t kMostEntries = 20'000;
constexpr uint32_t kMostNodes = 500'000;

}  // namespace

void Dispatcher::parse() {
  parser_.dispatcher_ = this;
  header_ = graph_.make_block();
  header_->is_loop_header = true;
  code_.jump(*header_);
  label_ = graph_.make_phi(*header_, Kind::Int, 2);
  label_->inputs[0] = code_.integer(-1);
  code_.start(*header_);
  code_.end(graph_.make_node(Op::Switch, Kind::Void, {label_}));

  start_case();
  parser_.jump(0);
  parse_round({});
  // A round may add entries.
  for (size_t label = 0; label < entries_.size(); label++) {  // NOLINT(modernize-loop-convert)
    if (entries_[label].successor == 0) parse_round(context_of(entries_[label].slots));
  }
  close_loop();
  parser_.dispatcher_ = nullptr;
}

void Dispatcher::send(const Parser::Edge& edge, uint32_t block) {
  const std::span<Node*> slots = graph_.copy(edge.slots);
  for (size_t i = 0; i < slots.size(); i++) {
    if (slots[i] != nullptr && !is_return_address(slots[i])) slots[i] = variable(i, slots[i]->kind);
  }
  const auto known = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.block == block && std::ranges::equal(entry.slots, slots); });
  sent_.emplace_back(edge, known - entries_.begin());
  if (known == entries_.end()) entries_.push_back({block, slots});
  if (entries_.size() > kMostEntries || graph_.node_count() > kMostNodes) {
    throw Bailout{"its control flow is too tangled", &parser_.method_};
  }
}

Dispatcher::Context Dispatcher::context_of(std::span<Node* const> slots) {
  Context context;
  for (size_t i = 0; i < slots.size(); i++) {
    if (is_return_address(slots[i])) context.emplace_back(i, slots[i]);
  }
  return context;
}

Node* Dispatcher::variable(size_t slot, Kind kind) {
  Node*& phi = variables_[{slot, kind}];
  if (phi == nullptr) {
    phi = graph_.make_phi(*header_, kind, 2);
    phi->inputs[0] = graph_.constant(kind, 0);
  }
  return phi;
}

void Dispatcher::start_case() {
  Block& side = *header_->successors.emplace_back(graph_.make_block());
  side.predecessors.push_back(header_);
  code_.start(side);
}

/// Parses all that follows from the waiting entries that have these return addresses.
void Dispatcher::parse_round(const Context& context) {
  const std::span<const BytecodeBlock> blocks = parser_.flow_.blocks();
  for (uint32_t index = 0; index < blocks.size(); index = std::max(index + 1, blocks[index].loop_end)) {
    for (size_t label = 0; blocks[index].is_dispatched && label < entries_.size(); label++) {
      Entry& entry = entries_[label];
      if (entry.block != index || entry.successor != 0 || context_of(entry.slots) != context) continue;
      entry.successor = header_->successors.size();
      start_case();
      parser_.pending_[index].push_back({code_.suspend(), entry.slots, {}});
    }
    parser_.parse_blocks(index, index + 1);
  }
}

void Dispatcher::close_loop() {
  const std::span<uint16_t> cases = graph_.make_array<uint16_t>(entries_.size());
  std::ranges::transform(entries_, cases.begin(), &Entry::successor);
  header_->end->constant = reinterpret_cast<int64_t>(graph_.make<Cases>(cases));
  if (sent_.empty()) {
    header_->is_loop_header = false;
    label_->inputs = label_->inputs.first(1);
    return;
  }

  std::vector<Block*> blocks;
  blocks.reserve(sent_.size());
  for (const auto& [edge, label] : sent_) blocks.push_back(edge.block);
  Block& latch = code_.join(blocks);
  const auto pass_round = [&](Node* phi, auto value_on) {
    phi->inputs[1] = graph_.make_phi(latch, phi->kind, sent_.size());
    for (size_t i = 0; i < sent_.size(); i++) phi->input(1)->inputs[i] = value_on(sent_[i].first, sent_[i].second);
  };
  pass_round(label_, [&](const Parser::Edge&, size_t label) { return code_.integer(static_cast<int64_t>(label)); });
  for (const auto& variable : variables_) {
    const size_t slot = variable.first.first;
    Node* phi = variable.second;
    pass_round(phi, [&](const Parser::Edge& edge, size_t label) {
      return slot < edge.slots.size() && entries_[label].slots[slot] == phi ? edge.slots[slot] : phi;
    });
  }
  code_.start(latch);
  code_.jump(*header_);
}

}  // namespace heddle::runtime::jit
