#include "threading/log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "threading/clock.hpp"

namespace heddle::threading {
namespace {

constinit TopicSet logged_topics;
constinit int64_t origin_ns = 0;

}  // namespace

void start_logging(TopicSet topics) {
  logged_topics = topics;
  origin_ns = now_ns();
}

bool is_logging(Topic topic) { return logged_topics.contains(topic); }

void log(Topic topic, std::string_view text) {
  std::string line = fmt::format("[{:.6f} {}] ", static_cast<double>(now_ns() - origin_ns) / kSecond,
                                 std::ranges::find(kTopics, topic, &TopicInfo::topic)->name);
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == '\x7f') {
      line += fmt::format("\\x{:02x}", byte);
    } else {
      line += static_cast<char>(byte);
    }
  }
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string microseconds(int64_t nanoseconds) {
  return fmt::format("{:.1f}us", static_cast<double>(nanoseconds) / kMicrosecond);
}

}  // namespace heddle::threading
