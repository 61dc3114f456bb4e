#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "gc/object.hpp"
#include "gc/spaces/memory.hpp"

namespace heddle::gc {

/// Objects of `kLargeObjectSize` or more, under every collector. They are marked and swept in place, each on cards of
/// its own. A young collection frees the young ones. Not thread-safe, unless a method says so.
class LargeSpace {
 public:
  /// Takes `size` bytes of address space, a multiple of `kHugePageSize`.
  explicit LargeSpace(size_t size);

  /// Best fit. Collections leave the block alone until `publish`, so its claimant may poll while it zeroes it.
  Block claim(size_t bytes);
  /// For the claimant, once the header is set. It needs no lock.
  void publish(Object* object) { state_of(Ref(object)) = kYoung; }

  /// Starts a collection that frees every object which `keep` does not reach.
  void condemn_all();
  /// The same for the young objects. Those that have survived `tenure` collections become old.
  void condemn_young(unsigned tenure);
  /// Returns true, to one of the threads that ask, if the object was condemned.
  bool keep(Ref ref) {
    return is_condemned(ref) && (__atomic_fetch_and(&state_of(ref), ~kCondemned, __ATOMIC_RELAXED) & kCondemned) != 0;
  }
  /// Frees the objects that are still condemned.
  void sweep();

  const RefRange& refs() const { return refs_; }
  bool is_condemned(Ref ref) const { return has(ref, kCondemned); }
  /// During a collection, this tells what the object will be after it.
  bool is_young(Ref ref) const { return has(ref, kYoung); }

  /// The size of the published object that `ref` names, or 0 if there is none.
  size_t size_at(Ref ref) const;
  /// The published objects that overlap `range` and are not condemned.
  std::vector<Object*> kept_within(std::span<std::byte> range) const;
  /// From the start of the space to the end of the last object.
  std::span<std::byte> occupied() const;
  size_t used() const { return used_; }

  /// Gives the OS the free memory, if much more than `allowance` of it is resident.
  void release_idle(size_t allowance);

 private:
  static constexpr uint8_t kUnpublished = 1;
  static constexpr uint8_t kYoung = 2;
  static constexpr uint8_t kCondemned = 4;

  struct Entry {
    size_t size;
    unsigned age = 0;
  };
  using Objects = std::map<std::byte*, Entry>;

  /// No two objects start within `kLargeObjectSize` of each other.
  uint8_t& state_of(Ref ref) const {
    return states_.data<uint8_t>()[refs_.index_of(ref) / (kLargeObjectSize >> kRefShift)];
  }
  uint8_t& state_of(Objects::const_iterator object) const {
    return state_of(Ref(reinterpret_cast<Object*>(object->first)));
  }
  bool has(Ref ref, uint8_t flag) const { return (__atomic_load_n(&state_of(ref), __ATOMIC_RELAXED) & flag) != 0; }
  static std::byte* end_of(const Objects::value_type& object);
  void free(Objects::iterator object);

  Reservation reservation_;
  const std::span<std::byte> range_;
  const RefRange refs_;
  SideTable states_;
  Objects objects_;
  /// The objects that the next sweep looks at: between collections, the young and the unpublished ones.
  std::vector<Objects::iterator> candidates_;
  /// The size and the address of each run of free memory.
  std::set<std::pair<size_t, std::byte*>> gaps_;
  size_t used_ = 0;
  /// About how much free memory is resident.
  size_t idle_ = 0;
  /// Everything from here on is zero.
  std::byte* touched_;
};

}  // namespace heddle::gc
