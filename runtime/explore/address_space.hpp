#pragma once

// What Linux tells a process about its own memory. Nothing here allocates, so it works while malloc's memory is
// being replaced.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace heddle::runtime {

struct Mapping {
  uintptr_t begin;
  uintptr_t end;
  int protection;
  bool is_shared;
  /// Zero for anonymous memory.
  uint64_t inode;
};

/// In order of address.
struct Mappings {
  std::array<Mapping, 1 << 16> items;
  size_t count;

  std::span<const Mapping> all() const { return {items.data(), count}; }
};

/// Figures that change whenever a page is first written, or a mapping comes or goes.
struct Footprint {
  long faults;
  std::array<char, 128> sizes;

  bool operator==(const Footprint&) const = default;
};

/// An entry of /proc/self/pagemap.
struct PageState {
  uint64_t bits;

  bool is_absent() const { return bits >> 62 == 0; }
  bool is_swapped() const { return (bits >> 62 & 1) != 0; }
  /// Anonymous, and mapped by no other process.
  bool is_own() const { return (bits >> 63) != 0 && (bits >> 61 & 1) == 0 && (bits >> 56 & 1) != 0; }
};

/// It starts as zeros. Methods return false, with `errno` set, if the kernel refuses.
class AddressSpace {
 public:
  bool open();
  bool read(Mappings& mappings);
  bool read(Footprint& footprint) const;
  bool read(uintptr_t first_page, std::span<PageState> states) const;

  /// Unmaps what is not in `wanted`, and puts back the anonymous memory and the protections that are. Fails if the
  /// mapping of a file is gone.
  bool return_to(const Mappings& wanted);

 private:
  int maps_;
  int statm_;
  int pagemap_;
  Mappings present_;
  std::array<char, 16 << 20> text_;
};

}  // namespace heddle::runtime
