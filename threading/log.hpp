#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::threading {

/// What `--log` can report. To add a topic, add it here and to `kTopics`.
enum class Topic : uint8_t {
  Safepoint,
  Gc,
  Jit,
  Bytecode,
  Snapshot,
};

struct TopicInfo {
  Topic topic;
  std::string_view name;
  std::string_view summary;
};

inline constexpr std::array kTopics{
    TopicInfo{Topic::Safepoint, "safepoint", "each safepoint: cause, arrivals, phases and the last thread's stack"},
    TopicInfo{Topic::Gc, "gc", "each collection: its kind, the sizes before and after, and its time"},
    TopicInfo{Topic::Jit, "jit", "each compilation, deoptimisation and invalidation"},
    TopicInfo{Topic::Bytecode, "bytecode", "each instruction of the program, or of --log-methods, with its operands"},
    TopicInfo{Topic::Snapshot, "snapshot", "whether the start-up snapshot was restored or saved, and if not, why"},
};

class TopicSet {
 public:
  void add(Topic topic) { bits_ |= 1U << static_cast<unsigned>(topic); }
  [[nodiscard]] bool contains(Topic topic) const { return (bits_ >> static_cast<unsigned>(topic) & 1) != 0; }

 private:
  uint32_t bits_ = 0;
};

/// Turns `topics` on for the process, and starts the log's clock. Call it before any fiber runs.
void start_logging(TopicSet topics);

bool is_logging(Topic topic);

/// Writes "[seconds topic] text" to standard error as one line, with control characters escaped. Any thread may call
/// it, after asking `is_logging`.
void log(Topic topic, std::string_view text);

/// "12.3us": the log gives every duration in one unit, so that its columns can be sorted and summed.
std::string microseconds(int64_t nanoseconds);

}  // namespace heddle::threading
