#include "threading/internal/tbb_threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <deque>

namespace heddle::threading {
namespace {

/// TBB can always be raised to this many threads, counting the caller's. Its default is one for each CPU.
constexpr size_t kParallelism = 256;

}  // namespace

/// Each task has an arena of one slot. TBB starts a thread for every slot of an arena that has work, so one wide arena
/// would start all the spare threads at once.
struct TbbThreads::State {
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism, kParallelism};
  std::deque<tbb::task_arena> arenas;
};

TbbThreads::TbbThreads() = default;

TbbThreads::~TbbThreads() = default;

bool TbbThreads::launch(void (*body)(Carrier&), Carrier& carrier) {
  if (state_ == nullptr) state_ = std::make_unique<State>();
  // A program that embeds the library may have set a lower limit, and a task beyond the limit would never start.
  const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  if (state_->arenas.size() + 1 >= std::min(allowed, kParallelism)) return false;
  state_->arenas.emplace_back(1, 0).enqueue([body, &carrier] { body(carrier); });
  return true;
}

}  // namespace heddle::threading
