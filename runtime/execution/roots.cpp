#include "runtime/execution/roots.hpp"

#include <algorithm>

#include "runtime/classes/host.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/execution/frame_roots.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "threading/safepoint.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

void visit_thread(Thread& thread, gc::RootVisitor& visitor) {
  visitor.visit(thread.object);
  visitor.visit(thread.pending_exception);
  visitor.visit(thread.scoped_value_cache);
  for (LockRecord& record : thread.locks) visitor.visit(record.object);
  if (thread.inspected_units != nullptr) {
    for (Unit* unit : *thread.inspected_units) visitor.keep(*unit);
  }
  if (thread.jni != nullptr) thread.jni->visit_roots(visitor);
  for (Local* local = thread.view(thread.locals); local != nullptr; local = thread.view(local->outer())) {
    visitor.visit(local->root());
  }
  if (thread.extra_roots != nullptr) visitor.visit(*thread.extra_roots);
  visit_frames(thread, visitor);
}

/// Past this many stacks, a young collection promotes what they hold rather than visit them all again.
constexpr size_t kMostStacksAged = 512;

void pack_if_waiting(Thread& thread) {
  if (thread.wait().reason != threading::WaitReason::None) threading::pack_stack(thread);
}

class HeapHost final : public gc::Host {
 public:
  std::vector<RootSource*> sources;
  std::atomic<Thread*> reference_handler = nullptr;

  void visit_roots(gc::RootVisitor& visitor) override {
    visit_permanent_units(visitor);
    for (RootSource* source : sources) source->visit_roots(visitor);
    for_each_thread([&](Thread& thread) {
      visit_thread(thread, visitor);
      pack_if_waiting(thread);
    });
  }

  void visit_young_roots(gc::YoungRootVisitor& visitor) override {
    visit_young_unit_roots(visitor);
    for (RootSource* source : sources) source->visit_young_roots(visitor);
    visitor.kept_young();
    threading::visit_fibers_that_ran(*threading::current_fiber(), [&](threading::Fiber& fiber) {
      auto& thread = static_cast<Thread&>(fiber);
      visit_thread(thread, visitor);
      if (visitor.kept_young()) return true;
      pack_if_waiting(thread);
      return false;
    });
  }

  void sweep_weak_roots(const gc::Liveness& liveness) override {
    for (RootSource* source : sources) source->sweep_weak_roots(liveness);
    sweep_interned_strings(liveness);
    sweep_monitors(liveness);
    if (liveness.is_whole()) {
      threading::visit_fibers_that_ran(*threading::current_fiber(), [](threading::Fiber& /*fiber*/) { return false; });
      sweep_units(liveness);
    }
    free_retired_threads();
  }

  bool has_many_young_roots() override {
    return threading::count_fibers_that_ran(*threading::current_fiber()) > kMostStacksAged;
  }

  void collected(threading::Fiber& self, bool references_pending) override {
    for (RootSource* source : sources) source->collected(static_cast<Thread&>(self));
    Thread* handler = reference_handler;
    if (references_pending && handler != nullptr) threading::unpark(self, *handler);
  }
};

HeapHost& host = *new HeapHost;

}  // namespace

void add_root_source(RootSource& source) { host.sources.push_back(&source); }

gc::Host& heap_host() { return host; }

void collect_garbage(Mutator& self) { vm.heap->collect(self); }

bool has_root(Thread& thread, const Object* object) {
  struct Search final : gc::RootVisitor {
    const Object* wanted = nullptr;
    bool found = false;
    void visit(std::span<Ref> roots) override {
      found |= std::ranges::any_of(roots, [&](Ref root) { return root.get() == wanted; });
    }
    void keep(gc::RootGroup& /*group*/) override {}
  } search;
  search.wanted = object;
  visit_thread(thread, search);
  return search.found;
}

void await_pending_references(Thread& thread) {
  host.reference_handler = &thread;
  threading::wait_until(thread, threading::WaitReason::Service, threading::Deadline::never(),
                        [] { return vm.heap->has_pending_references(); });
}

}  // namespace heddle::runtime
