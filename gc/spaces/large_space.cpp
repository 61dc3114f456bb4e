#include "gc/spaces/large_space.hpp"

#include <algorithm>
#include <iterator>

#include "gc/barrier.hpp"
#include "gc/low_memory.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kGranule = size_t{1} << kCardShift;

}  // namespace

LargeSpace::LargeSpace(size_t size)
    : reservation_(size),
      range_(reservation_.take(size)),
      refs_(range_.data(), range_.data() + size),
      states_(size / kLargeObjectSize),
      gaps_{{size, range_.data()}},
      touched_(range_.data()) {
  prefer_huge_pages(range_);
}

std::byte* LargeSpace::end_of(const Objects::value_type& object) {
  return object.first + align_up(object.second.size, kGranule);
}

Block LargeSpace::claim(size_t bytes) {
  const size_t size = align_up(bytes, kGranule);
  const auto gap = gaps_.lower_bound({size, nullptr});
  if (gap == gaps_.end()) return {};
  const auto [gap_size, memory] = *gap;
  gaps_.erase(gap);
  if (gap_size > size) gaps_.emplace(gap_size - size, memory + size);

  candidates_.push_back(objects_.emplace(memory, Entry{bytes}).first);
  state_of(candidates_.back()) = kUnpublished;
  const Block block{memory, std::min<size_t>(bytes, touched_ - memory)};
  touched_ = std::max(touched_, memory + size);
  used_ += bytes;
  idle_ -= std::min(idle_, block.dirty_bytes);
  return block;
}

void LargeSpace::condemn_all() {
  candidates_.clear();
  for (auto object = objects_.begin(); object != objects_.end(); ++object) {
    candidates_.push_back(object);
    if (state_of(object) != kUnpublished) state_of(object) = kCondemned;
  }
}

void LargeSpace::condemn_young(unsigned tenure) {
  for (const Objects::iterator object : candidates_) {
    if (state_of(object) == kUnpublished) continue;
    state_of(object) = ++object->second.age > tenure ? kCondemned : kCondemned | kYoung;
  }
}

void LargeSpace::sweep() {
  std::erase_if(candidates_, [&](Objects::iterator object) {
    const uint8_t state = state_of(object);
    if ((state & kCondemned) != 0) free(object);
    return state != kYoung && state != kUnpublished;
  });
}

void LargeSpace::free(Objects::iterator object) {
  std::byte* const before = object == objects_.begin() ? range_.data() : end_of(*std::prev(object));
  std::byte* const after =
      std::next(object) == objects_.end() ? range_.data() + range_.size() : std::next(object)->first;
  gaps_.erase({object->first - before, before});
  gaps_.erase({after - end_of(*object), end_of(*object)});
  gaps_.emplace(after - before, before);
  used_ -= object->second.size;
  idle_ += object->second.size;
  objects_.erase(object);
}

size_t LargeSpace::size_at(Ref ref) const {
  if (!refs_.contains(ref)) return 0;
  const auto object = objects_.find(reinterpret_cast<std::byte*>(ref.get()));
  return object == objects_.end() || has(ref, kUnpublished) ? 0 : object->second.size;
}

std::vector<Object*> LargeSpace::kept_within(std::span<std::byte> range) const {
  auto object = objects_.upper_bound(range.data());
  if (object != objects_.begin() && end_of(*std::prev(object)) > range.data()) --object;
  std::vector<Object*> kept;
  for (; object != objects_.end() && object->first < range.data() + range.size(); ++object) {
    if ((state_of(object) & (kUnpublished | kCondemned)) == 0) kept.push_back(reinterpret_cast<Object*>(object->first));
  }
  return kept;
}

std::span<std::byte> LargeSpace::occupied() const {
  return {range_.data(), objects_.empty() ? range_.data() : end_of(*objects_.rbegin())};
}

void LargeSpace::release_idle(size_t allowance) {
  if (idle_ <= 2 * allowance) return;
  idle_ = 0;
  std::byte* const top = range_.data() + align_up(occupied().size(), kPageSize);
  for (const auto& [size, memory] : gaps_) {
    if (memory + size < top) release_pages(memory, memory + size);
  }
  if (top < touched_ && release_pages(top, range_.data() + range_.size())) touched_ = top;
}

}  // namespace heddle::gc
