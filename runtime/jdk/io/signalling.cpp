#include "runtime/jdk/io/signalling.hpp"

#include <pthread.h>

#include <csignal>
#include <mutex>
#include <unordered_map>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/io/natives.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/io.hpp"

namespace heddle::runtime::io {
namespace {

struct Blocked {
  std::mutex mutex;
  std::unordered_map<const Thread*, pthread_t> os_threads;
};

Blocked& blocked() {
  static Blocked& shared = *new Blocked;  // Never destroyed: fibers run while the process exits.
  return shared;
}

int64_t current(Thread& thread) { return reinterpret_cast<int64_t>(&thread); }

/// The library holds a lock that the target needs in order to leave its call, so the target is alive.
void signal(Thread& thread, int64_t id) {
  auto* target = reinterpret_cast<Thread*>(id);
  threading::cancel_io(thread, *target);
  const std::lock_guard guard(blocked().mutex);
  const auto found = blocked().os_threads.find(target);
  // NativeThread.init has given this signal a handler that does nothing.
  if (found != blocked().os_threads.end()) pthread_kill(found->second, SIGRTMAX - 2);
}

}  // namespace

Signallable::Signallable(const Thread& thread) : thread_(thread) {
  const std::lock_guard guard(blocked().mutex);
  blocked().os_threads[&thread_] = pthread_self();
}

Signallable::~Signallable() {
  const std::lock_guard guard(blocked().mutex);
  blocked().os_threads.erase(&thread_);
}

void add_signalling_natives() {
  if (jdk().has_virtual_threads) {
    add_natives("sun/nio/ch/NativeThread", {leaf<current>("current0"), native<signal>("signal0")});
  } else {
    add_natives("sun/nio/ch/NativeThread", {leaf<current>("current"), native<signal>("signal")});
  }
}

}  // namespace heddle::runtime::io
