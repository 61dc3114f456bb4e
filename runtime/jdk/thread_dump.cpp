#include "runtime/jdk/thread_dump.hpp"

#include <cstdio>
#include <string>
#include <unordered_map>

#include "runtime/classes/names.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/wait_graph.hpp"
#include "threading/safepoint.hpp"

namespace heddle::runtime {
namespace {

using threading::WaitReason;

/// In quotes, with control characters escaped so that a name cannot drive the terminal or forge a line.
std::string quoted_name(const Thread& thread) {
  std::string text = "\"";
  for (const unsigned char byte : thread.name()) {
    text += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, static_cast<char>(byte));
  }
  return text + "\"";
}

std::string describe_object(Object* object) {
  const Class& type = class_of(object);
  const std::string meaning =
      type.kind == gc::ShapeKind::Extended ? " for " + external_name(mirrored_class(object)) : "";
  // Nothing in a seeded run may depend on the collector.
  const uintptr_t identity = watcher != nullptr ? object->identity_hash : reinterpret_cast<uintptr_t>(object);
  return fmt::format("<{:#010x}> (a {}{})", identity, external_name(type), meaning);
}

std::string_view state_of(const Thread& thread) {
  const threading::WaitRecord wait = thread.wait();
  switch (wait.reason) {
    case WaitReason::Monitor: return "BLOCKED";
    case WaitReason::Notification:
    case WaitReason::Park:
    case WaitReason::Sleep: return wait.timed ? "TIMED_WAITING" : "WAITING";
    default: return "RUNNABLE";
  }
}

std::string describe_wait(const Thread& thread) {
  if (thread.awaited_class != nullptr)
    return "waiting for the initialisation of " + external_name(*thread.awaited_class);
  const WaitReason reason = thread.wait().reason;
  if (Object* object = awaited_object(thread)) {
    return (reason == WaitReason::Monitor ? "waiting to lock " : "waiting on ") + describe_object(object);
  }
  if (Object* blocker = park_blocker_of(thread)) return "parking to wait for " + describe_object(blocker);
  switch (reason) {
    case WaitReason::Park: return "parked";
    case WaitReason::Sleep: return "sleeping";
    case WaitReason::Io: return "waiting for input or output";
    default: return {};
  }
}

std::string describe_thread(const Thread& thread) {
  std::string text =
      fmt::format("\n{}{} {}\n", quoted_name(thread), thread.is_daemon ? " daemon" : "", state_of(thread));
  if (const std::string wait = describe_wait(thread); !wait.empty()) {
    const Thread* blocker = blocker_of(thread);
    text += fmt::format("\t- {}{}\n", wait, blocker != nullptr ? ", held by " + quoted_name(*blocker) : "");
  }
  size_t depth = 0;
  for (const Activation& frame : thread.frames()) {
    if (frame.method().is_hidden) continue;
    if (depth++ == kMaxStackTraceDepth) return text + "\t...\n";
    text += fmt::format("\tat {}\n", describe(location_of(frame)));
    for (Object* object : frame.locked_objects()) {
      if (holds_lock(thread, object)) text += fmt::format("\t- locked {}\n", describe_object(object));
    }
  }
  return text;
}

/// Each thread waits for at most one other, so walking on from each finds every cycle once.
std::string describe_cycles(const std::vector<const Thread*>& threads) {
  std::string text;
  std::unordered_map<const Thread*, const Thread*> reached_from;
  for (const Thread* start : threads) {
    const Thread* at = start;
    while (at != nullptr && reached_from.emplace(at, start).second) at = blocker_of(*at);
    if (at == nullptr || reached_from[at] != start) continue;
    text += "\nDeadlock: " + quoted_name(*at);
    const Thread* member = at;
    do {
      member = blocker_of(*member);
      text += " waits for " + quoted_name(*member) + (member == at ? "\n" : ", which");
    } while (member != at);
  }
  return text;
}

}  // namespace

std::string describe_threads(const std::vector<const Thread*>& threads) {
  std::string text;
  for (const Thread* thread : threads) text += describe_thread(*thread);
  return text + describe_cycles(threads);
}

void dump_threads(Thread& thread, std::string_view heading) {
  std::string text = fmt::format("heddle: {}\n", heading);
  threading::stop_the_world(thread, threading::Cause::ThreadDump, [&] {
    std::vector<const Thread*> threads;
    for_each_thread([&](const Thread& other) {
      if (other.object) threads.push_back(&other);
    });
    text += describe_threads(threads);
  });
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace heddle::runtime
