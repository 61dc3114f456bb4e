#include "runtime/jdk/signals.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include "runtime/execution/known.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives/threads.hpp"
#include "runtime/jdk/thread_dump.hpp"
#include "threading/semaphore.hpp"

namespace heddle::runtime {
namespace {

constexpr int64_t kLibraryHandler = 2;
/// No signal has this number.
constexpr int kAllBlocked = 0;

constinit KnownMethod signal_dispatch{"jdk/internal/misc/Signal", "dispatch"};
constinit std::array<std::atomic<uint32_t>, NSIG> undelivered{};
constinit threading::Semaphore* arrivals = nullptr;

void note_signal(int number) {
  undelivered[number]++;
  arrivals->post();
}

void deliver(Thread& thread, int number) {
  if (number == kAllBlocked) return dump_threads(thread, "every thread is blocked for good");
  if (number == SIGQUIT) return dump_threads(thread, "thread dump");
  const bool delivered = attempt([&] {
    // The library starts a thread for each handler, which needs a parent. Until then the dispatcher is invisible.
    if (!thread.object) create_thread_object(thread, "Signal Dispatcher", system_thread_group(), true);
    signal_dispatch.call(thread, number);
  });
  if (!delivered) report_lost_exception(thread, "a signal could not be delivered");
}

void dispatch(Thread& thread) {
  for (;;) {
    arrivals->wait(thread);
    for (int number = 0; number < NSIG; number++) {
      for (uint32_t count = undelivered[number].exchange(0); count > 0; count--) deliver(thread, number);
    }
  }
}

sighandler_t install(int number, sighandler_t handler) {
  struct sigaction action {};
  struct sigaction previous {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

}  // namespace

void start_signal_dispatcher() {
  arrivals = new threading::Semaphore(*vm.scheduler);
  auto& dispatcher = *new Thread(dispatch);
  dispatcher.set_background(true);
  start_thread(dispatcher);
  install(SIGQUIT, note_signal);
  // Java reports these as failed writes. A handler, unlike ignoring them, is not passed on to child processes.
  for (const int number : {SIGPIPE, SIGXFSZ}) install(number, [](int /*number*/) {});
}

int64_t set_signal_handler(int32_t number, int64_t handler) {
  if (number == SIGQUIT || number == SIGSEGV || number == SIGFPE || number == SIGILL) return -1;
  // A handler's thread would go into the snapshot. The library asks again afterwards.
  if (are_threads_postponed()) return reinterpret_cast<int64_t>(SIG_DFL);
  if (number == SIGHUP || number == SIGINT || number == SIGTERM) {
    // A process that was started with these ignored, as by nohup, goes on ignoring them.
    struct sigaction current {};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN)
      return reinterpret_cast<int64_t>(SIG_IGN);
  }
  const sighandler_t previous =
      install(number, handler == kLibraryHandler ? note_signal : reinterpret_cast<sighandler_t>(handler));
  return previous == note_signal ? kLibraryHandler : reinterpret_cast<int64_t>(previous);
}

void request_blocked_dump() { note_signal(kAllBlocked); }

}  // namespace heddle::runtime
