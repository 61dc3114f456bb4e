#include "runtime/explore/referee.hpp"

#include <algorithm>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/wait_graph.hpp"
#include "runtime/explore/warm_ups.hpp"
#include "runtime/jdk/thread_dump.hpp"
#include "runtime/seeded/tracker.hpp"

namespace heddle::runtime {
namespace {

constexpr size_t kMostCauses = 8;
constexpr size_t kMostFrames = 24;

constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};
constinit KnownField<Object*> throwable_cause{"java/lang/Throwable", "cause"};
constexpr std::string_view kDecimalSymbols = "java/text/DecimalFormatSymbols";
constinit KnownMethod default_decimal_symbols{kDecimalSymbols, "getInstance", "()Ljava/text/DecimalFormatSymbols;"};
constinit KnownMethod access_modes{"java/lang/invoke/VarHandle$AccessMode", "values"};
constinit KnownMethod supports_access_mode{"java/lang/invoke/VarHandle", "isAccessModeSupported"};

std::vector<Location> backtrace_of(Object* throwable) {
  Object* backtrace = throwable_backtrace.get(throwable);
  return backtrace != nullptr ? read_backtrace(backtrace) : std::vector<Location>();
}

std::string describe_with_causes(Object* throwable) {
  std::string text;
  for (size_t causes = 0; throwable != nullptr && causes < kMostCauses; ++causes) {
    text += fmt::format("{}{}\n", causes == 0 ? "" : "Caused by: ", printable(describe_throwable(throwable)));
    const std::vector<Location> stack = backtrace_of(throwable);
    for (size_t i = 0; i < std::min(stack.size(), kMostFrames); ++i) {
      text += fmt::format("\tat {}\n", printable(describe(stack[i])));
    }
    if (stack.size() > kMostFrames) text += "\t...\n";
    Object* cause = throwable_cause.get(throwable);
    throwable = cause != throwable ? cause : nullptr;
  }
  return text;
}

/// A pool's thread that waits for work keeps a real VM alive too, but no schedule is to blame for that.
bool is_idle(const Thread& thread) {
  static constexpr std::pair<std::string_view, std::string_view> kIdling[] = {
      {"java/util/concurrent/ThreadPoolExecutor", "getTask"},
      {"java/util/concurrent/ForkJoinPool", "awaitWork"},
      {"java/util/TimerThread", "mainLoop"}};
  const threading::WaitReason reason = thread.wait().reason;
  if (reason == threading::WaitReason::Service) return true;
  if (reason != threading::WaitReason::Park && reason != threading::WaitReason::Notification) return false;
  for (const Activation& frame : thread.frames()) {
    const Method& method = frame.method();
    if (std::ranges::find(kIdling, std::pair(method.holder->name, method.name)) != std::end(kIdling)) return true;
    if (method.name == "runWorker" || method.name == "run") return false;
  }
  return false;
}

/// Those that a report shows.
std::vector<const Thread*> busy_threads() {
  std::vector<const Thread*> threads;
  for_each_thread([&](Thread& thread) {
    if (thread.object && thread.has_stack() && !Dispatcher::runner_of(thread).is_service && !is_idle(thread)) {
      threads.push_back(&thread);
    }
  });
  return threads;
}

/// The thread that holds what this one waits for, if neither an interrupt nor a timeout can end that wait.
const Thread* lasting_blocker_of(const Thread& thread) {
  if (Dispatcher::runner_of(const_cast<Thread&>(thread)).is_ready) return nullptr;
  if (thread.wait().reason != threading::WaitReason::Park) return blocker_of(thread);
  for (const Activation& frame : thread.frames()) {
    const Method& method = frame.method();
    if (!is_library(*method.holder)) break;
    if (method.name == "lock" && method.holder->name.starts_with("java/util/concurrent/locks/"))
      return blocker_of(thread);
  }
  return nullptr;
}

bool waits_on_cycle(const Thread& thread, size_t thread_count) {
  const Thread* blocker = &thread;
  for (size_t hops = 0; blocker != nullptr && hops <= thread_count; ++hops) blocker = lasting_blocker_of(*blocker);
  return blocker != nullptr;
}

/// A VarHandle looks up the method for each access mode when it is first used so, which costs more than most runs.
void resolve_var_handles(Thread& thread, const Class& type) {
  for (const Field& field : type.fields) {
    if (!field.is_static() || field.descriptor != "Ljava/lang/invoke/VarHandle;") continue;
    const Local handle(thread, type.mirror()->field<Ref>(field.offset).get());
    if (!handle) continue;
    const Local modes(thread, access_modes.call<Object*>(thread));
    for (int32_t i = 0; i < modes.array()->length; ++i) {
      supports_access_mode.call_virtual(thread, handle, Local(thread, element_at(modes.array(), i)));
    }
  }
}

}  // namespace

Referee::Referee(std::string_view junit, bool seeks_partial_deadlock)
    : test_class_(slashed(junit.substr(0, junit.find('#')))), seeks_partial_deadlock_(seeks_partial_deadlock) {}

bool Referee::can_name(const Class& type) const {
  return !type.is_hidden && (type.loader->is_privileged() || type.loader == program_loader_) &&
         type.loader->find(type.name) == &type;
}

bool Referee::prepare(Thread& thread, const Preparation& preparation) const {
  bool is_done = false;
  const bool returned = attempt([&] {
    const std::string_view name = preparation.name;
    if (preparation.kind == Preparation::Kind::Warm) {
      is_done = warm_up(thread, name);
      return;
    }
    Class* type = preparation.kind != Preparation::Kind::Load ? try_load_class(thread, boot_loader(), name) : nullptr;
    if (type == nullptr) type = try_load_class(thread, *program_loader_, name);
    if (type == nullptr) return;
    if (preparation.kind == Preparation::Kind::Initialise) {
      initialise(thread, *type);
      resolve_var_handles(thread, *type);
      // The first `printf` of a number loads the locale's data, which costs as much as hundreds of runs.
      if (type->name == kDecimalSymbols) default_decimal_symbols.call<Object*>(thread);
    }
    if (preparation.kind == Preparation::Kind::Link) {
      if (preparation.method >= type->methods.size()) return;
      link(thread, *type);
      Method& method = type->methods[preparation.method];
      quicken_ahead(thread, method, preparation.bci);
    }
    is_done = true;
  });
  if (!returned) take_exception(thread);
  return is_done;
}

uint64_t Referee::digest_of_classes() const {
  uint64_t digest = 0;
  for (const Class* type : program_loader_->classes()) {
    if (type->file != nullptr && !is_library(*type)) digest += digest_of(*type);
  }
  return digest;
}

void Referee::end(std::string failure, const std::function<std::string()>& describe) {
  if (has_started() && !std::exchange(has_ended_, true)) conclude(std::move(failure), describe);
}

void Referee::uncaught(Thread& thread, Object* throwable) {
  const Class& type = class_of(throwable);
  if (type.name == "java/lang/ThreadDeath") return;
  std::string failure = "uncaught " + external_name(type);
  const std::vector<Location> stack = backtrace_of(throwable);
  const auto own = std::ranges::find_if(stack, [](const Location& at) {
    const Class& holder = *at.method().holder;
    return !is_library(holder) && !holder.name.starts_with("org/junit/");
  });
  if (own != stack.end()) failure += " at " + describe(*own);
  end(failure, [&] {
    return fmt::format("Exception in thread \"{}\" {}", printable(thread.name()), describe_with_causes(throwable));
  });
}

void Referee::halting(int status) {
  end(status == 0 ? "" : fmt::format("exit status {}", status), [&] {
    return fmt::format("The program exited with status {}.\n{}", status,
                       describe_threads({tracker().dispatcher().current().thread}));
  });
}

void Referee::all_blocked() {
  const std::vector<const Thread*> threads = busy_threads();
  const bool is_stuck = std::ranges::any_of(threads, [](const Thread* thread) { return !thread->is_daemon; });
  end(is_stuck ? "deadlock" : "", [&] { return "Every thread is blocked for good.\n" + describe_threads(threads); });
}

void Referee::goes_on() {
  if (!seeks_partial_deadlock_) return;
  const std::vector<const Thread*> threads = busy_threads();
  const auto is_lost = [&](const Thread* thread) {
    return !thread->is_daemon && waits_on_cycle(*thread, threads.size());
  };
  if (std::ranges::none_of(threads, is_lost)) return;
  end(std::string(kPartialDeadlock),
      [&] { return "Some threads are blocked for good.\n" + describe_threads(threads); });
}

void Referee::no_progress() {
  goes_on();
  end(std::string(kNoProgress), [] {
    return fmt::format("The program has not ended after {} steps, with every thread given its turn.\n{}",
                       tracker().dispatcher().steps(), describe_threads(busy_threads()));
  });
}

}  // namespace heddle::runtime
