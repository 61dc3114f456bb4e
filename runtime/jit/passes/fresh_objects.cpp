#include <algorithm>

#include "gc/barrier.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

bool is_always_young(const Node& allocation) {
  const Class& type = allocation.metadata<Class>();
  if (allocation.op == Op::New) return type.instance_size < gc::kAlwaysYoungSize;
  const Facts& length = allocation.input(0)->facts;
  return length.min >= 0 && gc::array_size(type, static_cast<int32_t>(length.max)) < gc::kAlwaysYoungSize;
}

/// The object made last, if no collection can have come since.
struct Fresh {
  const Node* object = nullptr;
  /// Its bytes from here on are still zero.
  int64_t untouched = 0;
};

/// Returns whether the store changes nothing.
bool simplify(Node& store, Fresh& fresh) {
  if (store.value()->is(0)) store.needs_barrier = false;
  if (store.aliasing == Aliasing::Private) return false;
  const bool is_own = store.input(0) == fresh.object;
  if (is_own) store.needs_barrier = false;
  if (!is_own || store.index() != nullptr) {
    // Any other name may by now be the object's too.
    fresh.untouched = INT64_MAX;
    return false;
  }
  if (store.value()->is(0) && store.constant >= fresh.untouched) return true;
  fresh.untouched = std::max(fresh.untouched, store.constant + size_of(store.type));
  return false;
}

}  // namespace

void simplify_fresh_stores(Graph& graph) {
  std::vector<Fresh> at_end(graph.block_count());
  for (Block* block : graph.blocks) {
    Fresh fresh = block->predecessors.size() == 1 ? at_end[block->predecessors[0]->id] : Fresh{};
    std::erase_if(block->nodes, [&](Node* node) {
      if (node->op == Op::Store) return simplify(*node, fresh);
      if (node->is_allocation() && is_always_young(*node)) {
        fresh = {node, 0};
      } else if (node->state != nullptr && node->op != Op::Guard) {
        fresh = {};
      } else if (writes_of(*node) != 0) {
        fresh.untouched = INT64_MAX;
      }
      return false;
    });
    at_end[block->id] = fresh;
  }
}

}  // namespace heddle::runtime::jit
