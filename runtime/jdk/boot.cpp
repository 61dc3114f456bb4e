// Starts the class library, in the order that it expects of a VM.

#include <unistd.h>

#include <cstdio>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/libraries.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives/threads.hpp"
#include "runtime/jdk/snapshot/file.hpp"
#include "runtime/jdk/snapshot/key.hpp"
#include "runtime/jdk/snapshot/library.hpp"
#include "runtime/jdk/snapshot/state.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kThread = "java/lang/Thread";
constexpr std::string_view kGroup = "java/lang/ThreadGroup";
constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kUnsafeConstants = "jdk/internal/misc/UnsafeConstants";

constinit KnownClass thread_class{kThread};
constinit KnownMethod thread_constructor{kThread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit KnownMethod thread_set_daemon{kThread, "daemon", "(Z)V"};
constinit KnownField<int32_t> thread_priority{kThread, "priority"};
constinit KnownField<bool> thread_daemon{kThread, "daemon"};
constinit KnownMethod group_add{kGroup, "add", "(Ljava/lang/Thread;)V"};
constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};

HEDDLE_SAVED const Ref* system_group = nullptr;
HEDDLE_SAVED const Ref* main_group = nullptr;
HEDDLE_SAVED const Ref* main_thread = nullptr;

Class& initialise_named(Thread& thread, std::string_view name) { return KnownClass(name).get(thread); }

gc::ReferenceLayout reference_layout(Thread& thread) {
  const Class& reference = load_class(thread, boot_loader(), "java/lang/ref/Reference");
  const auto offset = [&](std::string_view name) { return reference.declared_field(name)->offset; };
  return {offset("referent"), offset("discovered"), offset("next")};
}

void create_thread_groups(Thread& thread) {
  system_group = boot_loader().add_root(KnownMethod(kGroup, "<init>", "()V").construct(thread));
  const Local name(thread, new_string(thread, "main"));
  const Handle parent(system_group);
  KnownMethod constructor_17(kGroup, "<init>", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
  KnownMethod constructor_21(kGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V");
  constexpr int32_t kMaxPriority = 10;
  main_group = boot_loader().add_root(!jdk().has_thread_holder
                                          ? constructor_17.construct(thread, nullptr, parent, name)
                                          : constructor_21.construct(thread, parent, name, kMaxPriority, false));
}

void set_unsafe_constants(Thread& thread) {
  const Handle statics = initialise_named(thread, kUnsafeConstants).mirror();
  KnownField<int32_t>(kUnsafeConstants, "ADDRESS_SIZE0").set(statics, sizeof(void*));
  KnownField<int32_t>(kUnsafeConstants, "PAGE_SIZE").set(statics, getpagesize());
  KnownField<bool>(kUnsafeConstants, "UNALIGNED_ACCESS").set(statics, true);
}

void start_basics(Thread& thread) {
  load_primordial_classes(thread);
  vm.heap->set_reference_layout(reference_layout(thread));
  KnownField<bool>("java/lang/String", "COMPACT_STRINGS").set(string_class.get(thread).mirror(), true);
  initialise_named(thread, kSystem);
  class_class.get(thread);
  set_unsafe_constants(thread);
  create_thread_groups(thread);
  create_thread_object(thread, "main", nullptr, false);
  for (const char* name : {"java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"}) {
    initialise_named(thread, name);
  }
  KnownMethod(kSystem, "initPhase1").call(thread);
  prepare_vm_exceptions(thread);
}

void start_modules(Thread& thread) {
  for (const char* name : {"MethodHandle", "ResolvedMethodName", "MemberName", "MethodHandleNatives"}) {
    initialise_named(thread, fmt::format("java/lang/invoke/{}", name));
  }
  // If this fails, it has said why.
  if (KnownMethod(kSystem, "initPhase2").call<int32_t>(thread, false, false) != 0) halt(1);
}

void log_snapshot(std::string_view outcome, std::string_view detail) {
  if (threading::is_logging(threading::Topic::Snapshot)) {
    threading::log(threading::Topic::Snapshot, fmt::format("{}: {}", outcome, detail));
  }
}

/// Failing to read or write a snapshot costs only time. Returns whether `action` succeeded.
bool try_snapshot(std::string_view outcome, const std::string& key, threading::FunctionRef action) {
  try {
    if (!vm_options().uses_snapshot) throw std::runtime_error("--snapshot off");
    action();
    log_snapshot(outcome, snapshot::path_for(key));
    return true;
  } catch (const std::runtime_error& error) {
    log_snapshot(fmt::format("not {}", outcome), error.what());
    return false;
  }
}

/// Nothing is collected or compiled meanwhile, and no other thread runs, so the result is always the same.
void make_shared_state(Thread& thread) {
  const uint32_t heat_interval = std::exchange(vm.heat_interval, 0);
  vm.heap->put_off_collections(true);
  offer_properties(snapshot::neutral_properties(vm_options()));
  create_boot_loader();
  postpone_threads();
  start_basics(thread);
  // That phase will run again, and make others.
  if (jdk().first_phase_starts_threads) postpone_threads();
  start_modules(thread);
  snapshot::warm_library(thread);
  main_thread = boot_loader().add_root(thread.object.get());
  vm.heap->put_off_collections(false);
  vm.heat_interval = heat_interval;
}

void start_from_shared_state(Thread& thread) {
  const std::string key = snapshot::key_of(vm_options());
  if (try_snapshot("restored", key, [&] { snapshot::restore_state(key); })) {
    vm.heap->set_reference_layout(reference_layout(thread));
    bind_thread_object(thread, main_thread->get());
    threading::refresh_name(thread);
  } else {
    make_shared_state(thread);
    const gc::ReferenceLayout references = reference_layout(thread);
    try_snapshot("saved", key, [&] { snapshot::save_state(key, references); });
  }
  snapshot::adapt_library(thread);
}

void start_library(Thread& thread) {
  if (const std::string obstacle = snapshot::obstacle(vm_options()); !obstacle.empty()) {
    log_snapshot("not used with", obstacle);
    offer_properties(initial_properties(vm_options()));
    create_boot_loader();
    start_basics(thread);
    start_modules(thread);
  } else {
    start_from_shared_state(thread);
  }
  KnownMethod(kSystem, "initPhase3").call(thread);
  jni::initialise_preloaded_libraries(thread);
}

}  // namespace

void boot(Thread& main) {
  if (attempt([&] { start_library(main); })) return;
  report_lost_exception(main, "the class library failed to start");
  halt(1);
}

Handle system_thread_group() { return Handle(system_group); }

void create_thread_object(Thread& thread, std::string_view name, Handle group, bool daemon) {
  if (!group) group = Handle(main_group);
  // The constructor takes the current thread for the parent, so the object must be current before it runs.
  const Local object(thread, allocate_instance(thread, thread_class.get(thread)));
  bind_thread_object(thread, object.get());
  if (!jdk().has_thread_holder) thread_priority.set(object, Thread::kNormalPriority);
  thread_constructor.call(thread, object, group, Local(thread, new_string(thread, name)));
  // The main thread stays "main" in reports when it goes on to shut the VM down.
  if (name != kShutdownThreadName) threading::refresh_name(thread);
  // Later JDKs keep the status in an object that the constructor has just made.
  bind_thread_object(thread, object.get());
  if (!jdk().has_thread_holder) {
    thread_daemon.set(object, daemon);
    // `System.initPhase1` adds the first thread itself.
    if (thread_counts().started > 1) group_add.call(thread, group, object);
  } else {
    thread_set_daemon.call(thread, object, daemon);
  }
}

void report_lost_exception(Thread& thread, std::string_view context) {
  Object* exception = take_exception(thread);
  fmt::print(stderr, "heddle: {}: {}\n", context, describe_throwable(exception));
  if (Object* backtrace = throwable_backtrace.get(exception)) {
    for (const Location& location : read_backtrace(backtrace)) fmt::print(stderr, "\tat {}\n", describe(location));
  }
}

}  // namespace heddle::runtime
