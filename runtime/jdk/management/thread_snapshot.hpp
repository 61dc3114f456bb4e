#pragma once

// A thread's state, stack and locks, taken at a safepoint and turned into objects after it.

#include <algorithm>
#include <vector>

#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/jdk/management/synchronizers.hpp"
#include "threading/safepoint.hpp"

namespace heddle::runtime {

/// Objects found during a safepoint, when nothing can be allocated, and used after it.
class Findings {
 public:
  explicit Findings(Thread& thread) : thread_(thread), kept_(thread) {}

  /// Runs `inspect` with the world stopped, and again if it finds more objects than there was room for.
  /// `threads` is about how many it will look at.
  void gather(size_t threads, threading::FunctionRef inspect) {
    for (size_t room = kObjectsPerThread * threads;; room = 2 * found_.size()) {
      kept_.set(new_array_of(thread_, object_class.get(thread_), static_cast<int32_t>(room)));
      found_.clear();
      threading::stop_the_world(thread_, threading::Cause::ThreadDump, [&] {
        inspect();
        for (size_t i = 0; i < std::min(room, found_.size()); i++)
          set_element(kept_, static_cast<int32_t>(i), found_[i]);
      });
      if (found_.size() <= room) return;
    }
  }

  /// For `inspect`. Returns the index for `at`.
  int32_t keep(Object* object) {
    found_.push_back(object);
    return static_cast<int32_t>(found_.size() - 1);
  }

  Object* at(int32_t index) const { return element_at(kept_.array(), index); }

  Array* array_of(Class& component, const std::vector<int32_t>& indices) const {
    return make_array(thread_, component, indices.size(), [&](size_t i) { return at(indices[i]); });
  }

 private:
  static constexpr size_t kObjectsPerThread = 8;

  Thread& thread_;
  Local kept_;
  std::vector<Object*> found_;
};

struct DumpRequest {
  size_t max_depth;
  bool monitors;
  bool synchronizers;
};

/// One thread at a safepoint. Objects are indices into the Findings.
struct Snapshot {
  int32_t thread = 0;
  int32_t lock = 0;
  int32_t lock_owner = 0;
  int32_t status = 0;
  int64_t blocked_count = 0;
  int64_t waited_count = 0;
  std::vector<Location> stack;
  std::vector<int32_t> monitors;
  /// For each monitor, the place in `stack` that locked it, or -1 for JNI.
  std::vector<int32_t> monitor_depths;
  std::vector<int32_t> synchronizers;
};

Snapshot take_snapshot(const Thread& target, const DumpRequest& request, SynchronizersByOwner& owned,
                       Findings& findings);

}  // namespace heddle::runtime
