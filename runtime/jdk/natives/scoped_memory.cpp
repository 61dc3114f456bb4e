// Closing a shared memory scope, whose memory is freed as soon as that returns.
//
// The library marks the scope as closed first, so an access that begins later fails by itself. One that has passed its
// check must be over before the memory goes. HotSpot throws into such a thread or fails the close; here the closer
// waits for it, which is safe because no access blocks on another thread.

#include <algorithm>

#include "runtime/execution/roots.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/safepoint.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kAccess = "jdk/internal/misc/ScopedMemoryAccess";
/// An access is never further than this from the top of its stack.
constexpr size_t kAccessDepth = 16;

/// The methods that check a scope and then touch its memory are those whose names end in "Internal".
bool is_in_access(const Thread& thread) {
  return std::ranges::any_of(capture_stack(thread, kAccessDepth), [](const Location& place) {
    return place.method().holder->name == kAccess && place.method().name.ends_with("Internal");
  });
}

bool close_scope(Thread& thread, Handle /*self*/, Handle scope) {
  // These are only compared, so it does no harm if one ends and is freed.
  std::vector<const Thread*> accessors;
  for (bool is_first = true; is_first || !accessors.empty(); is_first = false) {
    if (!is_first) threading::yield(thread);
    threading::stop_the_world(thread, threading::Cause::Handshake, [&] {
      const std::vector<const Thread*> earlier = std::exchange(accessors, {});
      for_each_thread([&](Thread& other) {
        const bool is_suspect = is_first || std::ranges::find(earlier, &other) != earlier.end();
        if (is_suspect && is_in_access(other) && has_root(other, scope.get())) accessors.push_back(&other);
      });
    });
  }
  return true;
}

bool close_scope_with_error(Thread& thread, Handle self, Handle scope, Handle /*error*/) {
  return close_scope(thread, self, scope);
}

}  // namespace

void add_scoped_memory_natives() {
  add_natives(kAccess, {
                           nothing("registerNatives"),
                           native<close_scope>("closeScope0"),
                           native<close_scope_with_error>("closeScope0"),
                       });
}

}  // namespace heddle::runtime
