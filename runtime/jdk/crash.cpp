#include "runtime/jdk/crash.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/execution/stack_trace.hpp"
#include "runtime/jdk/mapping_faults.hpp"

namespace heddle::runtime {
namespace {

constexpr size_t kFramesShown = 100;

/// Allocates, which a handler must not. The process is lost anyway, and a second fault ends it at once.
void report_crash(int number, siginfo_t* details, void* /*context*/) {
  alarm(10);  // In case the fault was inside a lock that this needs.
  fmt::print(stderr, "heddle: the VM crashed with SIG{}", sigabbrev_np(number));
  if (number != SIGABRT) fmt::print(stderr, " at address {}", details->si_addr);
  if (const auto* thread = static_cast<Thread*>(threading::current_fiber())) {
    fmt::print(stderr, " in thread \"{}\"\n", thread->name());
    for (const Location& location : capture_stack(*thread, kFramesShown))
      fmt::print(stderr, "\tat {}\n", describe(location));
  } else {
    fmt::print(stderr, " outside any Java thread\n");
  }
  fmt::print(stderr, "Native stack:\n");
  std::array<void*, kFramesShown> addresses;
  backtrace_symbols_fd(addresses.data(), backtrace(addresses.data(), addresses.size()), STDERR_FILENO);
  std::raise(number);
}

void handle_bus_error(int number, siginfo_t* details, void* context) {
  if (survive_mapping_fault(*details, *static_cast<ucontext_t*>(context))) return;
  std::signal(number, SIG_DFL);
  report_crash(number, details, context);
}

}  // namespace

void fatal(std::string_view message) {
  fmt::print(stderr, "heddle: {}\n", message);
  std::abort();
}

void install_crash_handler() {
  struct sigaction action {};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int number : {SIGSEGV, SIGILL, SIGFPE, SIGABRT}) sigaction(number, &action, nullptr);
  action.sa_sigaction = handle_bus_error;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace heddle::runtime
