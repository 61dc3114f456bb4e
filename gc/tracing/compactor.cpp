// Marking sets a bit for every word of a live object. An object's new address is then a count of the bits before it,
// which a running total for each 64 words makes a single population count. So no header is overwritten, and one pass
// both updates the slots and moves the objects. The tables take 2.3% of the occupied heap, during the pause alone.

#include "gc/tracing/compactor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gc/tracing/tracer.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kBitsPerWord = 64;

uint64_t low_bits(size_t count) { return count >= kBitsPerWord ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

Ref ref_at(const std::byte* address) { return Ref(reinterpret_cast<const Object*>(address)); }

class Marker : public TracePolicy {
 public:
  static constexpr bool kParallel = true;
  static constexpr bool kMovesLater = true;

  Marker(RefRange range, uint64_t* bits) : range_(range), bits_(bits) {}

  void share() { is_shared_ = true; }
  bool condemns(Ref ref) const { return range_.contains(ref); }

  bool update(Ref ref) const {
    const size_t index = range_.index_of(ref);
    return (__atomic_load_n(&bits_[index / kBitsPerWord], __ATOMIC_RELAXED) >> index % kBitsPerWord & 1) != 0;
  }

  [[gnu::always_inline]] bool keep(Ref ref) {
    if (update(ref)) return false;
    const size_t index = range_.index_of(ref);
    const size_t shift = index % kBitsPerWord;
    const size_t count = size_of(ref.get()) >> kRefShift;
    uint64_t* word = &bits_[index / kBitsPerWord];
    if (!set(*word, low_bits(count) << shift)) return false;
    for (size_t done = kBitsPerWord - shift; done < count; done += kBitsPerWord) set(*++word, low_bits(count - done));
    return true;
  }

 private:
  /// Returns false if another thread was first.
  bool set(uint64_t& word, uint64_t mask) const {
    if (is_shared_) return (__atomic_fetch_or(&word, mask, __ATOMIC_RELAXED) & mask) == 0;
    word |= mask;
    return true;
  }

  RefRange range_;
  uint64_t* bits_;
  bool is_shared_ = false;
};

class Compactor final : public Liveness {
 public:
  Compactor(Collection& collection, std::span<BumpSpace* const> spaces, std::byte* begin, std::byte* end)
      : collection_(collection),
        spaces_(spaces),
        begin_(begin),
        range_(begin, end),
        bits_((word_count(end) + 1) * sizeof(uint64_t)),
        destinations_(word_count(end) * sizeof(uint32_t)),
        marker_(range_, bits_.data<uint64_t>()),
        tracer_(collection, marker_) {}

  size_t run(ObjectStarts* starts) {
    tracer_.run();
    assign_destinations();
    move_objects(starts);
    collection_.end_phase("compact");
    collection_.sweep(*this);
    collection_.relocate_roots([&](Ref ref) { return forward(ref); });
    return moved_bytes_;
  }

  bool update(Ref& ref) const override {
    if (!tracer_.update(ref)) return false;
    ref = forward(ref);
    return true;
  }
  bool is_live(const RootGroup& group) const override { return tracer_.is_live(group); }
  bool is_whole() const override { return true; }
  bool is_young(Ref /*ref*/) const override { return false; }

 private:
  /// The words of the bitmap that describe the addresses below `end`.
  size_t word_count(const std::byte* end) const {
    return align_up(static_cast<size_t>(end - begin_) >> kRefShift, kBitsPerWord) / kBitsPerWord;
  }

  void assign_destinations() {
    uint32_t next = ref_at(spaces_.front()->begin()).bits();
    for (const BumpSpace* space : spaces_) {
      for (size_t word = word_count(space->begin()); word < word_count(space->top()); ++word) {
        const uint64_t bits = bits_.data<uint64_t>()[word];
        if (bits != 0) destinations_.data<uint32_t>()[word] = next;
        next += std::popcount(bits);
      }
    }
  }

  [[gnu::always_inline]] Ref forward(Ref ref) const {
    if (!range_.contains(ref)) return ref;
    const size_t index = range_.index_of(ref);
    const uint64_t before = bits_.data<uint64_t>()[index / kBitsPerWord] & low_bits(index % kBitsPerWord);
    return Ref::from_bits(destinations_.data<uint32_t>()[index / kBitsPerWord] + std::popcount(before));
  }

  [[gnu::always_inline]] void update_slots(Object* object) const {
    const auto update_slot = [&](Ref & slot) __attribute__((always_inline)) { slot = forward(slot); };
    if (object->shape().is_reference()) update_slot(collection_.references().referent(object));
    for_each_slot(object, update_slot);
  }

  /// The first live object from `from` on, or an address that is not below `end`.
  std::byte* next_live(std::byte* from, std::byte* end) const {
    while (from < end) {
      const size_t index = range_.index_of(ref_at(from));
      const uint64_t ahead = bits_.data<uint64_t>()[index / kBitsPerWord] >> index % kBitsPerWord;
      if ((ahead & 1) != 0) break;
      from += (ahead != 0 ? std::countr_zero(ahead) : kBitsPerWord - index % kBitsPerWord) << kRefShift;
    }
    return from;
  }

  void move_objects(ObjectStarts* starts) {
    if (starts != nullptr) starts->clear();
    BumpSpace& target = *spaces_.front();
    std::byte* to = target.begin();
    for (BumpSpace* space : spaces_) {
      std::byte* const end = space->top();
      for (std::byte* from = next_live(space->begin(), end); from < end; from = next_live(from, end)) {
        // Neighbours move together.
        size_t length = 0;
        do {
          auto* object = reinterpret_cast<Object*>(from + length);
          update_slots(object);
          if (starts != nullptr) starts->note(to + length);
          length += size_of(object);
        } while (length < kLongestRun && from + length < end && marker_.update(ref_at(from + length)));
        if (to != from) {
          std::memmove(to, from, length);
          moved_bytes_ += length;
        }
        from += length;
        to += length;
      }
      space->clear();
    }
    target.claim(to - target.begin());
    for (Object* object : collection_.large().kept_within(collection_.large().occupied())) update_slots(object);
  }

  /// Short enough to be in the first-level cache still when it is moved.
  static constexpr size_t kLongestRun = 4096;

  Collection& collection_;
  const std::span<BumpSpace* const> spaces_;
  std::byte* const begin_;
  const RefRange range_;
  SideTable bits_;
  /// For each word of `bits_`, the `Ref` to which the first live word that it describes will go.
  SideTable destinations_;
  const Marker marker_;
  Tracer<Marker> tracer_;
  size_t moved_bytes_ = 0;
};

}  // namespace

size_t mark_and_compact(Collection& collection, std::span<BumpSpace* const> spaces, ObjectStarts* starts) {
  std::byte* begin = spaces.front()->begin();
  std::byte* end = begin;
  for (const BumpSpace* space : spaces) {
    begin = std::min(begin, space->begin());
    end = std::max(end, space->top());
  }
  return Compactor(collection, spaces, begin, end).run(starts);
}

}  // namespace heddle::gc
