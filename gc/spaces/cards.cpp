#include "gc/spaces/cards.hpp"

#include <algorithm>
#include <cstring>

#include "gc/low_memory.hpp"

namespace heddle::gc {

uint8_t* card_table = nullptr;

CollectorTraits card_marking_traits() {
  if (card_table == nullptr) {
    card_table = reinterpret_cast<uint8_t*>(reserve_low(kHeapAddressLimit >> kCardShift, kHeapAddressLimit).data());
  }
  return {BarrierKind::CardMark, AllocationPath::BumpPointer, card_table, kCardShift, kDirtyCard};
}

std::vector<std::span<std::byte>> take_dirty_runs(std::span<std::byte> range) {
  uint8_t* const first = card_of(range.data());
  uint8_t* const end = first + (align_up(range.size(), size_t{1} << kCardShift) >> kCardShift);
  const auto address_of = [&](const uint8_t* card) {
    return range.data() + std::min(range.size(), static_cast<size_t>(card - first) << kCardShift);
  };
  std::vector<std::span<std::byte>> runs;
  for (uint8_t* card = first; (card = static_cast<uint8_t*>(std::memchr(card, kDirtyCard, end - card))) != nullptr;) {
    std::byte* const start = address_of(card);
    while (card != end && *card == kDirtyCard) *card++ = 0;
    runs.emplace_back(start, address_of(card));
  }
  return runs;
}

std::byte* ObjectStarts::start_before(const std::byte* card) const {
  for (auto index = static_cast<size_t>(card - begin_) >> kCardShift; index-- > 0;) {
    if (const size_t entry = table_.data<uint8_t>()[index]) {
      return begin_ + (index << kCardShift) + ((entry - 1) << kRefShift);
    }
  }
  return begin_;
}

}  // namespace heddle::gc
