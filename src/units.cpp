#include "src/units.hpp"

#include <fmt/format.h>

#include <array>
#include <span>

namespace heddle::cli {
namespace {

std::string with_unit(double value, double step, std::span<const char* const> units) {
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= step;
  const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

}  // namespace

std::string format_duration(double ns) { return with_unit(ns, 1000, std::array{"ns", "us", "ms", "s"}); }

std::string format_bytes(uint64_t bytes) {
  return with_unit(static_cast<double>(bytes), 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string format_count(uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

}  // namespace heddle::cli
