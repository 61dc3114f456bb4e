#include "gc/tracing/collection.hpp"

#include <utility>

#include "gc/fatal.hpp"
#include "threading/safepoint.hpp"

namespace heddle::gc {
namespace {

/// About 100 microseconds of tracing. Stress wants the helpers tested, whether or not they pay.
constexpr size_t kSerialQuota = 16384;
constexpr size_t kSerialQuotaUnderStress = 64;
constexpr size_t kRootsPerTable = size_t{1} << 18;

template <typename Visit>
class EachRoot final : public RootVisitor {
 public:
  explicit EachRoot(Visit visit) : visit_(std::move(visit)) {}

  void visit(std::span<Ref> roots) override {
    for (Ref& root : roots) visit_(root);
  }
  void keep(RootGroup& /*group*/) override {}

 private:
  Visit visit_;
};

}  // namespace

void Collection::end_phase(std::string_view name) { threading::end_phase(self_, name); }

void Collection::begin_trace() {
  roots_.references.start_discovery(plan_.soft_references, plan_.keeps_referents);
  plan_.is_young ? large_.condemn_young(plan_.tenure) : large_.condemn_all();
}

void Collection::trace(Trace& trace) {
  plan_.is_young ? roots_.host.visit_young_roots(trace) : roots_.host.visit_roots(trace);
  roots_.for_each_own([&](Ref& root) { trace.follow(root); });
  end_phase("roots");
  trace.drain();
  end_phase("trace");
  roots_.references.process(trace);
  end_phase("references");
}

void Collection::sweep(const Liveness& liveness) {
  roots_.host.sweep_weak_roots(liveness);
  large_.sweep();
  end_phase("weak_roots");
}

void Collection::note_roots(std::span<const Ref> roots) {
  for (const Ref root : roots) {
    if (!root) continue;
    const size_t index = traced_root_count_++ % kRootsPerTable;
    if (index == 0) traced_roots_.emplace_back(kRootsPerTable * sizeof(Ref));
    traced_roots_.back().data<Ref>()[index] = root;
  }
}

// An updated root cannot be told from a stale one, so the values that the trace saw are replayed by position.
void Collection::relocate_roots(const std::function<Ref(Ref)>& forward) {
  size_t next = 0;
  EachRoot update([&](Ref& root) {
    if (!root) return;
    if (next == traced_root_count_) fatal("the host showed more roots on its second visit than on its first");
    root = forward(traced_roots_.front().data<Ref>()[next % kRootsPerTable]);
    if (++next % kRootsPerTable == 0) traced_roots_.pop_front();
  });
  roots_.host.visit_roots(update);
  for (RootGroup* group : groups_.marked()) group->visit_roots(update);
  if (next != traced_root_count_) fatal("the host showed fewer roots on its second visit than on its first");
  roots_.for_each_own([&](Ref& root) { root = forward(root); });
  end_phase("update_roots");
}

size_t Collection::serial_quota() const {
  if (config_.threads == 1) return SIZE_MAX;
  return config_.stress_bytes != 0 ? kSerialQuotaUnderStress : kSerialQuota;
}

void Collection::run_with_helpers(threading::FunctionRef lead, threading::FunctionRef help) {
  threading::run_with_helpers(self_, config_.threads - 1, lead, help);
}

}  // namespace heddle::gc
