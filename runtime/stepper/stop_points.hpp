#pragma once

#include <optional>

#include "runtime/execution/thread.hpp"
#include "runtime/stepper/code_notes.hpp"

namespace heddle::runtime {

/// Where a run stops by itself. A point is a pattern, so its class need not be loaded yet.
struct StopPoint {
  enum class Kind : uint8_t { Break, Watch, Catch };

  uint32_t number;
  Kind kind;
  /// As it was typed: "Bank.pay", "Bank.pay@12", "Bank.java:7", "Bank.total" or "IOException".
  std::string place;
};

/// "break Bank.pay".
std::string describe(const StopPoint& point);

class StopPoints {
 public:
  const std::vector<StopPoint>& all() const { return points_; }
  /// Both throw std::invalid_argument.
  void add(StopPoint point);
  void remove(uint32_t number);

  /// Whether it can stop in the class, or for it.
  static bool applies_to(const StopPoint& point, const Class& type);

  /// Why the thread stops before its next instruction, or for an exception. Empty if it does not.
  std::string hit(Frame& frame, CodeNotes& notes);
  std::string hit(Object* exception) const;

 private:
  /// An instruction, and the index of a point that may stop there.
  using Sites = std::multimap<uint32_t, size_t>;

  static void find_sites(const StopPoint& point, size_t index, const Method& method, Sites& sites);

  std::vector<StopPoint> points_;
  MethodTable<std::optional<Sites>> sites_;
};

}  // namespace heddle::runtime
