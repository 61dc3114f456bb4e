// Locks that nobody could tell from none. As in escape analysis, only compiled paths count: a frame that goes back to
// the interpreter takes the locks that it has skipped.

#include <algorithm>
#include <unordered_map>

#include "runtime/jit/passes/argument_escapes.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

bool is_lock(const Node& node) { return node.op == Op::MonitorEnter || node.op == Op::MonitorExit; }

class LocalLocks {
 public:
  explicit LocalLocks(Graph& graph) : graph_(graph) {}

  void remove() {
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        if (is_lock(*node) && node->input(0)->op == Op::New) objects_[node->input(0)] = node->input(0);
      }
    }
    if (objects_.empty()) return;
    for (const auto& [name, object] : objects_) object->skips_locks = true;
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) note_uses(*node);
      note_uses(*block->end);
    }
    for (Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) note_uses(*phi);
    }
    for (Block* block : graph_.blocks) {
      std::erase_if(block->nodes, [](const Node* node) { return is_lock(*node) && node->input(0)->skips_locks; });
    }
  }

 private:
  void note_uses(const Node& user) {
    for (size_t i = 0; i < user.inputs.size(); i++) {
      const auto found = objects_.find(user.input(i));
      if (found == objects_.end() || !found->second->skips_locks) continue;
      Node* object = found->second;
      const Reach reach = reach_of(user, i, *object);
      // One call cannot stand for two objects.
      if (reach == Reach::Anywhere ||
          (reach == Reach::Result && objects_.try_emplace(&user, object).first->second != object))
        object->skips_locks = false;
    }
  }

  Reach reach_of(const Node& user, size_t input, const Node& object) {
    if (user.op == Op::Call && user.input(0)->is_constant()) {
      const Method& callee = user.input(0)->metadata<Method>();
      uint32_t slot = 0;
      for (const Node* earlier : user.inputs.subspan(1, input - 1)) slot += is_wide(earlier->kind) ? 2 : 1;
      return callees_.reach_of(callee, slot, object.metadata<Class>());
    }
    const bool is_access = user.op >= Op::Load && user.op <= Op::CompareAndExchange;
    const bool keeps_it = is_lock(user) ? user.input(0) == &object
                          : is_access   ? input == 0
                                        : is_condition(user.op) || user.op == Op::ClassOf || user.op == Op::KeepAlive;
    return keeps_it ? Reach::Callee : Reach::Anywhere;
  }

  Graph& graph_;
  /// By the allocation itself, and by each call that may return it.
  std::unordered_map<const Node*, Node*> objects_;
  ArgumentEscapes callees_;
};

/// Whether it may move into a locked region: it neither waits nor shows the frame's locks to anyone.
bool is_quiet(const Node* node) {
  return node->state == nullptr && (node->effect() != Effect::Acts || node->op == Op::Store);
}

/// Removes the first thing that `nodes` do, if that is to lock `object`.
bool remove_entry(List<Node*>& nodes, List<Node*>::iterator from, const Node* object) {
  const auto next = std::find_if_not(from, nodes.end(), is_quiet);
  if (next == nodes.end() || (*next)->op != Op::MonitorEnter || (*next)->input(0) != object) return false;
  nodes.erase(next);
  return true;
}

/// If one side of the branch starts by taking the lock again, moves the exit to the other side and returns true.
bool merge_across_branch(Block& block, Node& exit) {
  if (block.end->op != Op::Branch) return false;
  for (const size_t side : {0, 1}) {
    List<Node*>& nodes = block.successors[side]->nodes;
    if (!remove_entry(nodes, nodes.begin(), exit.input(0))) continue;
    exit.block = block.successors[1 - side];
    exit.block->nodes.insert(exit.block->nodes.begin(), &exit);
    return true;
  }
  return false;
}

}  // namespace

void remove_local_locks(Graph& graph) { LocalLocks(graph).remove(); }

/// No back-edge is crossed, so a waiting thread gets its chance in every round of a loop.
void merge_adjacent_locks(Graph& graph) {
  for (Block* block : graph.blocks) {
    List<Node*>& nodes = block->nodes;
    for (size_t i = nodes.size(); i-- > 0;) {
      if (nodes[i]->op != Op::MonitorExit) continue;
      const auto after = nodes.begin() + static_cast<ptrdiff_t>(i) + 1;
      const bool is_last = std::all_of(after, nodes.end(), is_quiet);
      if (is_last ? merge_across_branch(*block, *nodes[i]) : remove_entry(nodes, after, nodes[i]->input(0)))
        nodes.erase(nodes.begin() + static_cast<ptrdiff_t>(i));
    }
  }
}

}  // namespace heddle::runtime::jit
