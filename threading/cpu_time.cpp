#include "threading/cpu_time.hpp"

#include <tbb/concurrent_hash_map.h>

#include <optional>

#include "threading/internal/core.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

struct Meter {
  /// While the fiber runs, this is less what `clock` read when the run began.
  int64_t used_ns = 0;
  std::optional<clockid_t> clock;

  [[nodiscard]] int64_t read() const { return used_ns + (clock ? cpu_time_ns(*clock) : 0); }
};

/// Kept beside the fibers, which may be millions, so that only a program that asks pays for the room.
using Meters = tbb::concurrent_hash_map<const Fiber*, Meter, tbb::tbb_hash_compare<const Fiber*>,
                                        std::allocator<std::pair<const Fiber* const, Meter>>>;

Meters& meters() {
  // Never destroyed, since workers still run while the process exits.
  static auto& all = *new Meters;
  return all;
}

void charge_from(const Fiber& fiber, clockid_t clock) {
  Meters::accessor meter;
  meters().insert(meter, &fiber);
  meter->second = {meter->second.read() - cpu_time_ns(clock), clock};
}

}  // namespace

int64_t cpu_time_of(const Fiber& fiber) {
  Meters::const_accessor meter;
  return meters().find(meter, &fiber) ? meter->second.read() : 0;
}

void measure_cpu_times(Fiber& self) {
  if (cpu_times_are_measured.load()) return;
  stop_the_world(self, Cause::ThreadDump, [&] {
    if (cpu_times_are_measured.exchange(true)) return;
    for (const auto& worker : worker_of(self).core.workers) {
      const clockid_t clock = worker->cpu_clock.load();
      if (const Fiber* running = worker->current.load()) charge_from(*running, clock);
    }
  });
}

void begin_charging(const Fiber& fiber) { charge_from(fiber, own_cpu_clock()); }

void end_charging(const Fiber& fiber) {
  Meters::accessor meter;
  if (meters().find(meter, &fiber)) meter->second = {meter->second.read(), std::nullopt};
}

void forget_cpu_time(const Fiber& fiber) { meters().erase(&fiber); }

}  // namespace heddle::threading
