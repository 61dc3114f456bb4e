// When code is compiled, and by whom.
//
// A hot method waits in a queue for the compiler's fiber, which an idle worker picks up. Where every worker is busy
// that fiber gets only its share of the time, so a thread that finds its method still waiting long after compiles it
// itself. In a seeded run every thread does so at once, since another fiber would be a part of the schedule.

#include "runtime/jit/tiering.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "runtime/classes/unit.hpp"
#include "runtime/execution/roots.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/interpreter/tiering.hpp"
#include "runtime/interpreter/watching.hpp"
#include "runtime/jit/code_cache.hpp"
#include "runtime/jit/compiler.hpp"
#include "runtime/jit/ir/history.hpp"
#include "runtime/jit/jit.hpp"
#include "runtime/jit/state.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr uint32_t kHeatInterval = 128;
/// Calls, among which so many back-edges count as one.
constexpr uint32_t kHotCalls = 1024;
constexpr uint32_t kBackEdgesForEachCall = 8;
constexpr uint32_t kHotBackEdges = 16384;
/// Offers of a waiting method, after which the thread that makes them compiles it.
constexpr uint32_t kMostOffersWhileWaiting = 128;
/// A trap costs about a thousandth of a compilation. Each compilation of a method doubles this.
constexpr uint32_t kTrapsBeforeRetiring = 8;
constexpr uint32_t kMostDoublings = 12;

struct Task {
  Method* method;
  std::optional<LoopEntry> loop;
  /// Keeps the method from being unloaded.
  Ref token;
  uint32_t offers = 0;
};

struct Queue final : RootSource {
  threading::SpinLock lock;
  std::deque<Task> tasks;
  std::atomic<size_t> size = 0;
  std::atomic<bool> has_compiler = false;
  std::atomic<Thread*> compiler = nullptr;

  void visit_roots(gc::RootVisitor& visitor) override {
    for (Task& task : tasks) visitor.visit(task.token);
  }
  void sweep_weak_roots(const gc::Liveness& /*liveness*/) override {}
};

Queue& queue = *new Queue;

bool is_eager() { return shared.config.mode == Mode::Eager; }

uint32_t doubled(uint32_t count, const MethodHistory& history) {
  return count << std::min(history.compilations.load(), kMostDoublings);
}

std::atomic<bool>& request_flag(MethodHistory& history, bool is_loop) {
  return is_loop ? history.loop_is_requested : history.is_requested;
}

void carry_out(Thread& thread, const Task& task) {
  const Local token(thread, task.token.get());
  MethodHistory& history = history_of(*task.method);
  // Another thread may have finished the same just before this was asked for.
  if (task.loop ? find_loop_entry(*task.method, *task.loop) == nullptr : !task.method->is_compiled) {
    compile(thread, *task.method, task.loop);
    if (watcher != nullptr) watcher->compiled(*task.method);
  }
  request_flag(history, task.loop.has_value()) = false;
}

template <typename Choose>
std::optional<Task> take(Choose chooses) {
  const std::lock_guard guard(queue.lock);
  const auto found = std::find_if(queue.tasks.begin(), queue.tasks.end(), chooses);
  if (found == queue.tasks.end()) return std::nullopt;
  const Task task = *found;
  queue.tasks.erase(found);
  queue.size--;
  return task;
}

void serve_queue(Thread& thread) {
  queue.compiler = &thread;
  for (;;) {
    threading::wait_until(thread, threading::WaitReason::Service, threading::Deadline::never(),
                          [] { return queue.size != 0; });
    if (const std::optional<Task> task = take([](const Task& /*task*/) { return true; })) carry_out(thread, *task);
  }
}

void wake_compiler(Thread& thread) {
  if (Thread* compiler = queue.compiler) return threading::unpark(thread, *compiler);
  if (queue.has_compiler.exchange(true)) return;
  auto compiler = std::make_unique<Thread>(serve_queue);
  compiler->set_background(true);
  start_thread(*compiler);
  static_cast<void>(compiler.release());
}

void request(Thread& thread, Method& method, std::optional<LoopEntry> loop) {
  MethodHistory& history = history_of(method);
  if (history.is_refused || thread.native_stack_low()) return;
  if (request_flag(history, loop.has_value()).exchange(true)) {
    const std::optional<Task> overdue = take([&](Task& task) {
      return task.method == &method && task.loop.has_value() == loop.has_value() &&
             ++task.offers >= kMostOffersWhileWaiting;
    });
    if (overdue) carry_out(thread, *overdue);
    return;
  }
  const Task task{&method, loop, Ref(method.holder->unit->token())};
  if (is_eager() || watcher != nullptr) return carry_out(thread, task);
  {
    const std::lock_guard guard(queue.lock);
    queue.tasks.push_back(task);
    queue.size++;
  }
  wake_compiler(thread);
}

}  // namespace

void start_tiering() {
  add_root_source(queue);
  vm.heat_interval = is_eager() ? 1 : kHeatInterval;
  vm.compiles = true;
}

void compile_without_profile(Thread& thread, Method& method) {
  if (method.is_compiled) retire(code_of(method));
  compile(thread, method, std::nullopt, false);
}

void note_trap(InstalledCode& code, const Site& site, TrapReason reason) {
  if (reason == TrapReason::None) return;
  const Scope& scope = code.scopes[site.scope];
  record_trap(*scope.method, scope.bci, reason);
  MethodHistory& history = history_of(*code.method);
  if (code.loop) {
    // The interpreter would come straight back to the same trap. It first has some rounds in which to see what is new.
    history.loop_threshold =
        code.method->back_edges + (is_eager() ? doubled(1, history) : kHotBackEdges / 8 * history.compilations);
  } else if (++code.trap_count < (is_eager() ? 1 : doubled(kTrapsBeforeRetiring, history))) {
    return;
  }
  retire(code);
}

}  // namespace heddle::runtime::jit

namespace heddle::runtime {

void method_is_hot(Thread& thread, Method& method) {
  if (!method.is_interpreted() && (!method.is_leaf || (watcher != nullptr && step_of_native(method) != nullptr)))
    return;
  const bool is_hot = jit::is_eager() ? method.calls >= jit::doubled(1, history_of(method))
                                      : method.calls + method.back_edges / jit::kBackEdgesForEachCall >= jit::kHotCalls;
  if (is_hot && !method.is_compiled) jit::request(thread, method, std::nullopt);
}

const CompiledCode* loop_is_hot(Thread& thread) {
  Method& method = thread.frame->method();
  if (!jit::is_eager() && method.back_edges < jit::kHotBackEdges) return nullptr;
  if (!may_run_compiled(thread, thread.frame->operands())) return nullptr;
  const auto lock_count = std::ranges::count_if(
      thread.locks, [&](const LockRecord& record) { return record.frame == thread.frame_offset(); });
  const jit::LoopEntry entry{thread.frame->bci(), static_cast<uint16_t>(lock_count)};
  if (method.calls > 1 && !jit::is_eager() && !method.is_compiled) jit::request(thread, method, std::nullopt);
  if (jit::find_loop_entry(method, entry) == nullptr && method.back_edges >= history_of(method).loop_threshold) {
    jit::request(thread, method, entry);
  }
  return jit::find_loop_entry(method, entry);
}

}  // namespace heddle::runtime
