#include "gc/collection.hpp"

#include "threading/clock.hpp"

namespace heddle::gc {

PhaseTimer::PhaseTimer() : phase_start_(threading::now_ns()) {}

void PhaseTimer::end_phase(std::string_view name) {
  const int64_t end = threading::now_ns();
  phases_.push_back({name, end - phase_start_});
  phase_start_ = end;
}

void Collection::run(Trace& trace) {
  roots_.references.start_discovery(soft_references_);
  roots_.visit_strong(trace);
  timer_.end_phase("roots");
  trace.drain();
  timer_.end_phase("trace");
  roots_.references.process(trace);
  timer_.end_phase("references");
  roots_.host.sweep_weak_roots(trace);
  timer_.end_phase("weak_roots");
}

}  // namespace heddle::gc
