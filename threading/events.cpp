#include "threading/events.hpp"

#include <array>

#include "threading/internal/recorder.hpp"
#include "threading/internal/worker_state.hpp"

namespace heddle::threading {

const char* name_of(WaitReason reason) {
  constexpr std::array kNames{"unknown",    "monitor",    "notification", "park",   "sleep",
                              "class_init", "class_load", "io",           "service"};
  static_assert(kNames.size() == static_cast<size_t>(WaitReason::Service) + 1);
  return kNames[static_cast<size_t>(reason)];
}

const char* name_of(Stop stop) {
  constexpr std::array kNames{"parked", "yielded", "preempted", "native", "finished"};
  static_assert(kNames.size() == static_cast<size_t>(Stop::Finished) + 1);
  return kNames[static_cast<size_t>(stop)];
}

const char* name_of(Activity activity) {
  constexpr std::array<const char*, kActivityCount> kNames{"run", "queue", "blocked", "wait"};
  return kNames[static_cast<size_t>(activity)];
}

void record_contention(Fiber& self, uint64_t key, int64_t blocked_ns,
                       const std::function<void(Contention&)>& describe) {
  const WorkerState& worker = worker_of(self);
  worker.recorder->contention(worker.index()).record(key, blocked_ns, describe);
}

void record_size(Fiber& self, const char* name, int64_t time_ns, uint64_t bytes) {
  if (Recorder* recorder = worker_of(self).recorder) recorder->pauses.add({name, time_ns, bytes});
}

}  // namespace heddle::threading
