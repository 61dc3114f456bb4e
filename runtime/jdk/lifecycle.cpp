#include "runtime/jdk/lifecycle.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/heap_exhaustion.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/roots.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/crash.hpp"
#include "runtime/jdk/jni/java_vm.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/signals.hpp"
#include "runtime/jit/jit.hpp"
#include "runtime/seeded/tracker.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constinit KnownMethod thread_dispatch_uncaught{"java/lang/Thread", "dispatchUncaughtException"};
constinit KnownMethod thread_exit{"java/lang/Thread", "exit"};
constinit KnownMethod shutdown_run_hooks{"java/lang/Shutdown", "shutdown"};

struct Session final : threading::SchedulerHooks {
  Options options;
  std::function<void(const Statistics&)> at_exit;
  std::once_flag exit_reported;

  void all_blocked() override {
    if (!jni::may_idle()) request_blocked_dump();
  }
};

constinit Session* session = nullptr;

LoadingConfig loading_config_for(const Options& options) {
  LoadingConfig config;
  config.jdk_home = options.jdk_home;
  config.boot_class_path_append = options.boot_class_path_append;
  config.enable_preview = options.enable_preview;
  config.verify_user_classes = options.verify_user_classes;
  config.verify_boot_classes = options.verify_boot_classes;
  config.log = options.log_class_loading;
  for (const auto& [name, value] : options.properties) {
    const size_t equals = value.find('=');
    if (name.starts_with("jdk.module.patch.") && equals != std::string::npos) {
      config.module_patches.emplace_back(value.substr(0, equals), value.substr(equals + 1));
    }
  }
  return config;
}

void report_uncaught(Thread& thread) {
  const Local exception(thread, take_exception(thread));
  if (attempt([&] { thread_dispatch_uncaught.call(thread, Local(thread, thread.object.get()), exception); })) return;
  fmt::print(stderr, "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
             external_name(class_of(take_exception(thread))), thread.name());
}

/// With HotSpot's words and status, which scripts that restart a server look for.
void exit_for_want_of_memory(std::string_view message) {
  fmt::print("Terminating due to java.lang.OutOfMemoryError: {}\n", message);
  halt(3);
}

}  // namespace

void create_vm(const Options& options, std::function<void(const Statistics&)> at_exit) {
  session = new Session;
  session->options = options;
  session->at_exit = std::move(at_exit);
  choose_jdk(options.jdk_version);
  threading::start_logging(options.log_topics);
  install_crash_handler();
  reserve_metadata();
  configure_loading(loading_config_for(options));
  vm.heap = new gc::Heap(options.gc, heap_host(), options.threading.workers);
  if (options.seed) {
    Director& director = options.director != nullptr ? *options.director : direct_by_seed(*options.seed);
    vm.scheduler = new threading::Scheduler(options.threading, *session, start_tracking(director));
  } else {
    vm.scheduler = new threading::Scheduler(options.threading, *session);
  }
  if (options.exit_on_out_of_memory) on_heap_exhaustion = exit_for_want_of_memory;
  jit::start(options.jit);
  add_all_natives();
  if (options.seed) add_seeded_natives();
  start_signal_dispatcher();
}

const Options& vm_options() { return session->options; }

void leave_java(Thread& thread) {
  if (watcher != nullptr) watcher->ending(thread);
  if (thread.pending_exception) report_uncaught(thread);
  // As in HotSpot, a thread ends even if the library cannot finish its bookkeeping, for want of memory say.
  if (!attempt([&] { thread_exit.call(thread, Local(thread, thread.object.get())); })) take_exception(thread);
  while (!thread.locks.empty()) exit_monitor(thread, thread.locks.back().object.get());
  unbind_thread_object(thread);
  drop_orders(thread);
}

void shut_down(Thread& thread) {
  const bool ran_hooks = attempt([&] {
    create_thread_object(thread, kShutdownThreadName, nullptr, false);
    await_other_threads(thread);
    shutdown_run_hooks.call(thread);
  });
  if (ran_hooks) return;
  take_exception(thread);
  await_other_threads(thread);
}

void report_exit() {
  std::call_once(session->exit_reported, [] {
    if (session->at_exit)
      session->at_exit(
          {vm.scheduler->statistics(), vm.heap->statistics(), vm.scheduler->timeline(), jit::statistics()});
  });
}

void halt(int status) {
  if (watcher != nullptr) watcher->halting(status);
  report_exit();
  std::fflush(nullptr);
  // Other workers are still running, so no destructor may.
  _exit(status);
}

}  // namespace heddle::runtime
