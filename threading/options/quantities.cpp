#include "threading/options/quantities.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <utility>

#include "threading/options/refuse.hpp"

namespace heddle::threading {
namespace {

/// Each is 1024 times the one before.
constexpr std::string_view kSizeSuffixes = "kmgt";

constexpr std::array<std::pair<std::string_view, double>, 4> kTimeUnits{
    {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
/// Far from overflow, even as a deadline or when multiplied by the size of a heap.
constexpr double kLongestNs = 1e18;
constexpr double kLargestFactor = 1e6;

template <typename Number>
bool read_all(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

size_t parse_size(std::string_view text) {
  std::string_view digits = text;
  size_t shift = 0;
  if (!text.empty()) {
    const size_t suffix = kSizeSuffixes.find(static_cast<char>(std::tolower(static_cast<unsigned char>(text.back()))));
    if (suffix != std::string_view::npos) {
      shift = 10 * (suffix + 1);
      digits.remove_suffix(1);
    }
  }
  size_t count = 0;
  const char* digits_end = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), digits_end, count);
  if (error == std::errc::invalid_argument || end != digits_end) {
    refuse("'{}' is not a size such as 4096, 64k, 512m or 2g", text);
  }
  if (error != std::errc() || count > SIZE_MAX >> shift) refuse("the size '{}' is too large", text);
  return count << shift;
}

std::string format_size(size_t bytes) {
  size_t steps = 0;
  for (; bytes != 0 && bytes % 1024 == 0 && steps < kSizeSuffixes.size(); ++steps) bytes /= 1024;
  return steps == 0 ? std::to_string(bytes) : std::to_string(bytes) + kSizeSuffixes[steps - 1];
}

unsigned parse_count(std::string_view text, unsigned least, unsigned most) {
  unsigned count = 0;
  if (!read_all(text, count) || count < least || count > most) {
    refuse("'{}' is not a whole number from {} to {}", text, least, most);
  }
  return count;
}

double parse_factor(std::string_view text) {
  double factor = 0;
  if (read_all(text, factor) && factor > 0 && factor <= kLargestFactor) return factor;
  refuse("'{}' is not a number above 0 and at most {}", text, kLargestFactor);
}

int64_t parse_duration(std::string_view text) {
  for (const auto& [unit, nanoseconds] : kTimeUnits) {
    double count = 0;
    if (!text.ends_with(unit) || !read_all(text.substr(0, text.size() - unit.size()), count)) continue;
    if (count * nanoseconds >= 1 && count * nanoseconds <= kLongestNs) return static_cast<int64_t>(count * nanoseconds);
  }
  refuse("'{}' is not a duration such as 500us, 2.5ms or 1s", text);
}

bool parse_bool(std::string_view text) {
  if (text != "true" && text != "false") refuse("'{}' is neither true nor false", text);
  return text == "true";
}

}  // namespace heddle::threading
