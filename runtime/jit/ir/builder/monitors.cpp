// The parser's locks. Compiled code releases only the lock that its own method took last, so it never touches a
// caller's. Bytecode that does anything else goes back to the interpreter.

#include <algorithm>

#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr std::string_view kUnbalanced = "its locks are not balanced";

uint64_t locked_object(const Thread& thread, uint32_t from_last) {
  return latest_compiled_records(thread, from_last)->object.bits();
}

}  // namespace

/// The lock counts as taken while the thread waits for it, as its record does.
void Parser::enter_monitor(Node* object, uint32_t next_bci) {
  const std::span<Node*> locks = graph_.make_array<Node*>(locks_.size() + 1);
  *std::copy(locks_.begin(), locks_.end(), locks.begin()) = object;
  locks_ = locks;
  add_with_state(Op::MonitorEnter, Kind::Void, {object}, 0,
                 next_bci == 0 ? make_state(0, 0, top_, Resume::Again) : state_after(Kind::Void));
}

void Parser::exit_monitor(Node* object) {
  if (locks_.empty()) return trap(TrapReason::None);
  if (object != locks_.back()) guard(code_.compare(Op::Equal, object, locks_.back()), TrapReason::None);
  add_with_state(Op::MonitorExit, Kind::Void, {locks_.back()}, 0, state_before());
  locks_ = locks_.first(locks_.size() - 1);
}

void Parser::inherit_locks(uint32_t count) {
  const std::span<Node*> locks = graph_.make_array<Node*>(count);
  for (Node*& object : locks) {
    Node* thread = code_.binary(Op::Add, graph_.context(), graph_.constant(Kind::Long, context_to_thread()));
    object = code_.call_leaf(reinterpret_cast<const void*>(locked_object), Kind::Ref,
                             std::array{thread, code_.integer(count--)}, false);
  }
  locks_ = locks;
}

void Parser::merge_locks(Block& meeting, std::span<const Edge> edges) {
  if (std::ranges::any_of(edges, [&](const Edge& edge) { return edge.locks.size() != locks_.size(); }))
    throw Bailout{kUnbalanced, &method_};
  if (locks_.empty()) return;
  const std::span<Node*> locks = graph_.make_array<Node*>(locks_.size());
  for (size_t lock = 0; lock < locks.size(); lock++) {
    locks[lock] = locks_[lock];
    if (std::ranges::all_of(edges, [&](const Edge& edge) { return edge.locks[lock] == locks[lock]; })) continue;
    locks[lock] = graph_.make_phi(meeting, Kind::Ref, edges.size());
    for (size_t i = 0; i < edges.size(); i++) locks[lock]->inputs[i] = edges[i].locks[lock];
  }
  locks_ = locks;
}

void Parser::require_locks(Arguments expected) const {
  if (!std::ranges::equal(locks_, expected)) throw Bailout{kUnbalanced, &method_};
}

}  // namespace heddle::runtime::jit
