#include "src/stats/usage_meter.hpp"

#include <ctime>
#include <fstream>

#include "threading/clock.hpp"

namespace heddle::cli {
namespace {

int64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * threading::kSecond + time.tv_nsec;
}

/// Not from getrusage, whose figure survives exec and so may be the parent's.
uint64_t peak_rss_bytes() {
  constexpr std::string_view kKey = "VmHWM:";
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(kKey)) return std::stoull(line.substr(kKey.size())) * 1024;
  }
  return 0;
}

}  // namespace

UsageMeter::UsageMeter()
    : wall_start_ns_(read_clock(CLOCK_MONOTONIC)), cpu_start_ns_(read_clock(CLOCK_PROCESS_CPUTIME_ID)) {}

ProcessUsage UsageMeter::read() const {
  return {.wall_ns = read_clock(CLOCK_MONOTONIC) - wall_start_ns_,
          .cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ns_,
          .peak_rss_bytes = peak_rss_bytes()};
}

}  // namespace heddle::cli
