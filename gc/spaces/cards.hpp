#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gc/barrier.hpp"
#include "gc/object.hpp"
#include "gc/spaces/memory.hpp"

namespace heddle::gc {

/// Turns card marking on for the process, and returns the traits of a collector that uses it.
CollectorTraits card_marking_traits();

/// Cleans the cards of `range`, which starts on one, and returns the runs of memory whose cards were dirty.
std::vector<std::span<std::byte>> take_dirty_runs(std::span<std::byte> range);

/// Unused bytes between the objects of a space, marked so that a walk can step over them.
struct Gap {
  uint32_t no_shape = 0;
  uint32_t size;
};

/// Remembers where one object starts on each card of a space, so that a walk can begin just before any card.
class ObjectStarts {
 public:
  explicit ObjectStarts(std::span<std::byte> range) : begin_(range.data()), table_(range.size() >> kCardShift) {}

  /// Any thread may call it.
  void note(const std::byte* object) {
    const auto offset = static_cast<size_t>(object - begin_);
    const auto entry = static_cast<uint8_t>((offset >> kRefShift) % kWordsPerCard + 1);
    __atomic_store_n(&table_.data<uint8_t>()[offset >> kCardShift], entry, __ATOMIC_RELAXED);
  }
  void clear() { table_.clear(); }

  /// Calls `visit(Object*)` on each object that overlaps `run`, which starts on a card.
  template <typename Visit>
  void for_each_object(std::span<std::byte> run, Visit visit) const {
    for (std::byte* next = start_before(run.data()); next < run.data() + run.size();) {
      auto* object = reinterpret_cast<Object*>(next);
      const bool is_gap = object->shape_word == 0;
      next += is_gap ? reinterpret_cast<Gap*>(next)->size : size_of(object);
      if (!is_gap && next > run.data()) visit(object);
    }
  }

 private:
  static constexpr size_t kWordsPerCard = size_t{1} << (kCardShift - kRefShift);

  std::byte* start_before(const std::byte* card) const;

  std::byte* begin_;
  /// For each card, one more than the index of a word at which an object starts, or 0 if none does.
  SideTable table_;
};

}  // namespace heddle::gc
