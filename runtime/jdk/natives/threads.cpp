#include "runtime/jdk/natives/threads.hpp"

#include <algorithm>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/program_clock.hpp"
#include "runtime/execution/spare_threads.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"
#include "threading/spin_wait.hpp"

namespace heddle::runtime {
namespace {

using threading::Deadline;
using threading::WaitReason;

constexpr std::string_view kThread = "java/lang/Thread";
constexpr std::string_view kHolder = "java/lang/Thread$FieldHolder";

/// A field that is in the Thread on JDK 17, and in its holder after that.
template <typename T>
struct ThreadField {
  constexpr explicit ThreadField(std::string_view name) : in_thread(kThread, name), in_holder(kHolder, name) {}
  KnownField<T>& field() { return jdk().has_thread_holder ? in_holder : in_thread; }
  T get(Object* thread) { return field().get(thread_fields(thread)); }

  KnownField<T> in_thread;
  KnownField<T> in_holder;
};

constinit ThreadField<bool> thread_daemon{"daemon"};
constinit ThreadField<int32_t> thread_priority{"priority"};
constinit ThreadField<int64_t> thread_stack_size{"stackSize"};
constinit KnownField<bool> thread_interrupted{kThread, "interrupted"};
constinit KnownField<bool> thread_stillborn{kThread, "stillborn"};
constinit KnownClass thread_class{kThread};
constinit KnownMethod thread_run{kThread, "run"};
constinit KnownMethod to_thread_state{"jdk/internal/misc/VM", "toThreadState"};

void run_java_thread(Thread& thread) {
  if (!jdk().can_stop_threads || !thread_stillborn.get(thread.object.get())) {
    static_cast<void>(attempt([&] { thread_run.call_virtual(thread, Local(thread, thread.object.get())); }));
  }
  leave_java(thread);
}

/// A thread that takes the place of an ended one adds nothing to a pause, so only the others are charged for.
Thread* create_thread(Thread& parent) {
  if (Thread* reused = reuse_thread(parent, run_java_thread)) return reused;
  vm.heap->charge(parent, kThreadCharge);
  return new Thread([](Thread& thread) {
    vm.heap->charge(thread, kThreadCharge);
    run_java_thread(thread);
  });
}

/// Null unless threads are being postponed.
HEDDLE_SAVED MetadataVector<const Ref*>* postponed = nullptr;

void start(Thread& thread, Handle self) {
  if (postponed != nullptr) return postponed->push_back(boot_loader().add_root(self.get()));
  if (thread_of(self.get()) != nullptr) throw_new(thread, "java/lang/IllegalThreadStateException");
  Thread* started = nullptr;
  try {
    started = create_thread(thread);
    started->is_daemon = thread_daemon.get(self.get());
    started->set_priority(thread_priority.get(self.get()));
    // The library's cleaners wake on a timer for ever, which must not hide that the program is stuck.
    started->set_background(class_of(self.get()).name == "jdk/internal/misc/InnocuousThread");
    if (class_of(self.get()).name == "java/lang/ThreadBuilders$BoundVirtualThread") make_virtual(thread, *started);
    bind_thread_object(*started, self.get());
    return start_thread(*started, std::max<int64_t>(0, thread_stack_size.get(self.get())));
  } catch (const std::bad_alloc&) {
    if (started != nullptr) unbind_unstarted_thread_object(self.get());
  }
  throw_out_of_memory(thread,
                      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void sleep_until(Thread& thread, int64_t duration, Deadline deadline) {
  check_timeout(thread, duration);
  if (duration == 0 && !thread.interrupted()) return threading::yield(thread);
  thread.waited_count++;
  if (threading::wait_until(thread, WaitReason::Sleep, deadline, [&] { return thread.interrupted(); })) {
    throw_interrupted(thread, "sleep interrupted");
  }
  obey_orders(thread);
}

void sleep_milliseconds(Thread& thread, int64_t duration) {
  sleep_until(thread, duration, after_milliseconds(duration));
}

void sleep_nanoseconds(Thread& thread, int64_t duration) { sleep_until(thread, duration, deadline_after(duration)); }

void park(Thread& thread, Object* /*unsafe*/, bool is_absolute, int64_t time) {
  Deadline deadline = Deadline::never();
  if (is_absolute) {
    deadline = after_milliseconds(std::max<int64_t>(time, 0) - wall_clock_ns() / threading::kMillisecond);
  } else if (time != 0) {
    deadline = deadline_after(std::max<int64_t>(time, 0));
  }
  thread.waited_count++;
  threading::wait_until(thread, WaitReason::Park, deadline, [&] {
    return (thread.park_permit.load() && thread.park_permit.exchange(false)) || thread.interrupted();
  });
  obey_orders(thread);
}

/// An interrupt leaves the permit too, as in HotSpot.
void give_permit(Thread& thread, Object* target_object) {
  Thread* target = target_object != nullptr ? thread_of(target_object) : nullptr;
  if (target == nullptr) return;
  target->park_permit.store(true, std::memory_order_release);
  threading::unpark(thread, *target);
}

void unpark(Thread& thread, Object* /*unsafe*/, Object* target) { give_permit(thread, target); }

void yield(Thread& thread) { threading::yield(thread); }

Object* current_thread(Thread& thread) { return thread.object.get(); }

bool holds_monitor(Thread& thread, Handle object) { return holds_lock(thread, require_non_null(thread, object).get()); }

Object* get_state(Thread& thread, Object* self) { return to_thread_state.call<Object*>(thread, thread_status(self)); }

void set_priority(Object* self, int32_t priority) {
  if (Thread* target = thread_of(self)) target->set_priority(priority);
  thread_priority.field().set(thread_fields(self), priority);
}

Array* all_threads(Thread& thread) {
  return array_of_threads(thread, [](std::vector<Ref>& objects) {
    for_each_platform_thread([&](const Thread& other) { objects.push_back(other.object); });
  });
}

Array* dump_threads(Thread& thread, Handle threads) {
  return dump_stack_traces(thread, require_non_null(thread, threads), kMaxStackTraceDepth);
}

Object* get_stack_trace(Thread& thread, Handle self) {
  const Local one(thread, make_array(thread, thread_class.get(thread), 1, [&](size_t /*i*/) { return self.get(); }));
  return element_at(dump_threads(thread, one), 0);
}

/// The youngest frame that runs with scoped values has their bindings as an argument.
Object* find_scoped_value_bindings(Thread& thread) {
  for (const Activation& frame : thread.frames()) {
    const Method& method = frame.method();
    const std::string_view holder = method.holder->name;
    if (method.name == "runWith" && (holder == kThread || holder == "java/lang/ScopedValue$Carrier")) {
      return frame.reference_argument(1);
    }
  }
  return nullptr;
}

/// As in HotSpot, stopping another thread also interrupts it, and one that has not started will run nothing.
void stop(Thread& thread, Handle self, Handle throwable) {
  require_non_null(thread, throwable);
  if (thread_status(self.get()) == 0) return thread_stillborn.set(self, true);
  if (thread_of(self.get()) == nullptr) return;
  order_to_throw(thread, self, throwable);
  thread_interrupted.set(self, true);
  give_permit(thread, self.get());
}

}  // namespace

Deadline after_milliseconds(int64_t milliseconds) {
  return deadline_after(std::clamp<int64_t>(milliseconds, 0, INT64_MAX / threading::kMillisecond) *
                        threading::kMillisecond);
}

void check_timeout(Thread& thread, int64_t timeout) {
  if (timeout < 0) throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
}

void throw_interrupted(Thread& thread, std::string_view message) {
  thread_interrupted.set(thread.object.get(), false);
  obey_orders(thread);
  throw_object(thread, new_throwable(thread, "java/lang/InterruptedException", message, nullptr));
}

Array* array_of_threads(Thread& thread, const std::function<void(std::vector<Ref>&)>& list) {
  Class& component = thread_class.get(thread);
  const ExtraRoots objects(thread);
  list(*objects);
  return make_array(thread, component, objects->size(), [&](size_t i) { return (*objects)[i].get(); });
}

void postpone_threads() { postponed = &boot_loader().arena().make<MetadataVector<const Ref*>>(); }

bool are_threads_postponed() { return postponed != nullptr; }

void start_postponed_threads(Thread& thread) {
  for (const Ref* root : *std::exchange(postponed, nullptr)) start(thread, Handle(root));
}

void add_thread_natives() {
  add_thread_identity_natives();
  register_order_roots();
  add_natives(
      kThread,
      {
          nothing("registerNatives"),
          nothing("clearInterruptEvent"),
          leaf<current_thread>("currentThread"),
          leaf<current_thread>("currentCarrierThread"),
          native<start>("start0"),
          native<yield>(jdk().has_virtual_threads ? "yield0" : "yield"),
          jdk().has_virtual_threads ? native<sleep_nanoseconds>("sleep0") : native<sleep_milliseconds>("sleep(J)"),
          native<sleep_nanoseconds>("sleepNanos0"),
          leaf<give_permit>("interrupt0"),
          native<[](Thread& thread) { threading::spin_wait(thread); }>("onSpinWait"),
          native<holds_monitor>("holdsLock"),
          native<get_state>(jdk().has_virtual_threads ? "threadState" : "getState"),
          leaf<set_priority>("setPriority0"),
          leaf<[](Thread& thread, Object* /*self*/, Object* /*name*/) { threading::refresh_name(thread); }>(
              "setNativeName"),
          native<all_threads>("getThreads"),
          native<dump_threads>("dumpThreads"),
          native<get_stack_trace>("getStackTrace0"),
          native<stop>("stop0"),
          native<order_to_suspend>("suspend0"),
          native<resume>("resume0"),
          leaf<[](Thread& thread) { return thread.scoped_value_cache.get(); }>("scopedValueCache"),
          leaf<[](Thread& thread, Object* cache) { thread.scoped_value_cache = Ref(cache); }>("setScopedValueCache"),
          native<find_scoped_value_bindings>("findScopedValueBindings"),
          leaf<[](Object* /*bindings*/) {}>("ensureMaterializedForStackWalk"),
      });
  add_natives("jdk/internal/misc/Unsafe", {native<park>("park"), leaf<unpark>("unpark")});
  // With no continuations, the library makes each virtual thread an ordinary one, and so a fiber.
  add_natives("jdk/internal/vm/ContinuationSupport", {leaf<[] { return false; }>("isSupported0")});
  add_natives("jdk/internal/vm/Continuation", {nothing("registerNatives"), nothing("pin"), nothing("unpin")});
  add_natives("java/lang/VirtualThread", {nothing("registerNatives")});
}

}  // namespace heddle::runtime
