#include "runtime/stepper/views.hpp"

#include <algorithm>

#include "runtime/classfile/opcodes.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/execution/wait_graph.hpp"
#include "runtime/seeded/dispatcher.hpp"

namespace heddle::runtime {
namespace {

/// Instructions on each side.
constexpr ptrdiff_t kListed = 8;

std::string describe_object(Object* object) { return describe(Value{BasicType::Object, to_bits(object)}); }

std::string describe_wait(const Thread& thread) {
  using threading::WaitReason;
  if (Object* object = awaited_object(thread)) {
    return (thread.wait().reason == WaitReason::Monitor ? "waits to lock " : "waits on ") + describe_object(object);
  }
  if (Object* blocker = park_blocker_of(thread)) return "is parked on " + describe_object(blocker);
  switch (thread.wait().reason) {
    case WaitReason::Sleep: return "sleeps";
    case WaitReason::Io: return "waits for input or output";
    case WaitReason::ClassInit:
    case WaitReason::ClassLoad: return "waits for a class";
    default: return "waits";
  }
}

}  // namespace

std::vector<ShownFrame> frames_of(const Thread& thread) {
  std::vector<ShownFrame> frames;
  if (thread.frame == nullptr) return frames;
  const uintptr_t shift =
      reinterpret_cast<uintptr_t>(thread.frame) - reinterpret_cast<uintptr_t>(thread.view(thread.frame));
  const Slot* callee_locals = nullptr;
  for (const Activation& activation : thread.frames()) {
    Frame* frame = activation.interpreted_frame();
    if (!frame->method().is_hidden) frames.push_back({frame, callee_locals, depth_of(*frame) + shift});
    callee_locals = frame->locals();
  }
  return frames;
}

std::vector<const Runner*> live_runners() {
  std::vector<const Runner*> runners;
  for_each_thread([&](Thread& thread) {
    if (thread.object) runners.push_back(&Dispatcher::runner_of(thread));
  });
  std::ranges::sort(runners, {}, &Runner::id);
  return runners;
}

std::string label_of(const Runner& runner) {
  const std::string name = runner.thread != nullptr ? printable(runner.thread->name()) : "";
  return name.empty() ? fmt::format("[thread {}]", runner.id) : fmt::format("[{}]", name);
}

std::string describe_state(const Runner& runner) {
  if (runner.thread == nullptr) return "has ended";
  if (runner.is_ready) return "can run";
  const Thread* holder = blocker_of(*runner.thread);
  return describe_wait(*runner.thread) +
         (holder != nullptr ? fmt::format(", which [{}] holds", printable(holder->name())) : "");
}

std::string describe_frame(const Frame& frame, const CodeNotes& notes) {
  std::string place = printable(describe(Location{frame.method_word, frame.bci()}));
  if (!frame.method().is_interpreted()) return place;
  return fmt::format("{} @{}: {}", place, frame.bci(), notes.instruction(frame.method(), frame.bci()));
}

std::string list_code(const Frame& frame, const CodeNotes& notes) {
  const classfile::Bytes bytecode = frame.method().code().bytecode;
  std::vector<uint32_t> starts;
  for (uint32_t bci = 0; bci < bytecode.size(); bci += classfile::instruction_length(bytecode, bci))
    starts.push_back(bci);
  const ptrdiff_t own = std::ranges::find(starts, frame.bci()) - starts.begin();
  std::string text;
  int32_t last_line = -1;
  for (ptrdiff_t i = std::max<ptrdiff_t>(own - kListed, 0); i <= own + kListed && i < std::ssize(starts); i++) {
    const int32_t line = Location{frame.method_word, starts[i]}.line();
    text +=
        fmt::format("{:<11}{:2}{:>5}: {}\n", std::exchange(last_line, line) != line ? fmt::format("line {}", line) : "",
                    i == own ? "=>" : "", starts[i], notes.instruction(frame.method(), starts[i]));
  }
  return text;
}

std::string describe_monitors() {
  std::vector<std::pair<Object*, std::string>> monitors;
  const auto note = [&](Object* object, const Runner& runner, std::string_view what) {
    auto entry = std::ranges::find(monitors, object, [](const auto& known) { return known.first; });
    if (entry == monitors.end()) entry = monitors.emplace(entry, object, describe_object(object));
    entry->second += fmt::format("\n  {} {}", label_of(runner), what);
  };
  for (const Runner* runner : live_runners()) {
    if (runner->is_service) continue;
    const Thread& thread = *runner->thread;
    Object* awaited = awaited_object(thread);
    for (const LockRecord& lock : thread.locks) {
      if (!lock.is_recursive && lock_owner(lock.object.get()) == &thread) note(lock.object.get(), *runner, "holds it");
    }
    const bool is_entering = thread.wait().reason == threading::WaitReason::Monitor;
    if (awaited != nullptr) note(awaited, *runner, is_entering ? "waits to lock it" : "waits to be notified");
  }
  std::string text;
  for (const auto& [object, lines] : monitors) text += lines + '\n';
  return text.empty() ? "No monitor is held or waited for.\n" : text;
}

}  // namespace heddle::runtime
