#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace heddle::threading {

inline constexpr int64_t kMicrosecond = 1'000;
inline constexpr int64_t kMillisecond = 1'000'000;
inline constexpr int64_t kSecond = 1'000'000'000;

/// The one clock: monotonic nanoseconds from an arbitrary origin.
[[gnu::visibility("default")]] int64_t now_ns();

/// A point on the clock of `now_ns`.
class Deadline {
 public:
  static constexpr Deadline never() { return Deadline(std::numeric_limits<int64_t>::max()); }
  static constexpr Deadline at(int64_t time_ns) { return Deadline(time_ns); }

  /// Saturates just short of `never`, so that a very long wait is still a timed one.
  static Deadline after(int64_t duration_ns) {
    const int64_t now = now_ns();
    const int64_t latest = never().ns() - 1;
    return Deadline(duration_ns > latest - now ? latest : now + duration_ns);
  }

  [[nodiscard]] constexpr int64_t ns() const { return ns_; }
  [[nodiscard]] constexpr bool is_never() const { return ns_ == never().ns_; }
  [[nodiscard]] bool expired() const { return !is_never() && ns_ <= now_ns(); }
  constexpr auto operator<=>(const Deadline&) const = default;  // NOLINT(modernize-use-nullptr)

 private:
  explicit constexpr Deadline(int64_t time_ns) : ns_(time_ns) {}

  int64_t ns_;
};

}  // namespace heddle::threading
