#include "runtime/jit/code_memory.hpp"

#include <sys/mman.h>

#include <map>
#include <mutex>
#include <set>
#include <system_error>

#include "gc/object.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr size_t kReservedSize = size_t{512} << 20;

/// Best fit, with neighbours joined as they are freed.
struct FreeRanges {
  threading::SpinLock lock;
  std::map<std::byte*, size_t> by_address;
  std::set<std::pair<size_t, std::byte*>> by_size;

  void add(std::byte* start, size_t size) {
    by_address.emplace(start, size);
    by_size.emplace(size, start);
  }
  void remove(std::byte* start, size_t size) {
    by_address.erase(start);
    by_size.erase({size, start});
  }
};

FreeRanges& ranges = *new FreeRanges;

}  // namespace

void reserve_code_memory() {
  void* memory = mmap(nullptr, kReservedSize, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "no executable memory for the JIT (try --jit off)");
  ranges.add(static_cast<std::byte*>(memory), kReservedSize);
}

std::byte* allocate_code(size_t size) {
  size = gc::align_up(size, kCodeAlignment);
  const std::lock_guard guard(ranges.lock);
  const auto best = ranges.by_size.lower_bound({size, nullptr});
  if (best == ranges.by_size.end()) return nullptr;
  const auto [available, start] = *best;
  ranges.remove(start, available);
  if (available > size) ranges.add(start + size, available - size);
  return start;
}

void free_code(std::byte* memory, size_t size) {
  size = gc::align_up(size, kCodeAlignment);
  const std::lock_guard guard(ranges.lock);
  if (const auto after = ranges.by_address.find(memory + size); after != ranges.by_address.end()) {
    size += after->second;
    ranges.remove(after->first, after->second);
  }
  if (auto before = ranges.by_address.lower_bound(memory); before != ranges.by_address.begin()) {
    if (const auto [start, length] = *--before; start + length == memory) {
      ranges.remove(start, length);
      memory = start;
      size += length;
    }
  }
  ranges.add(memory, size);
}

}  // namespace heddle::runtime::jit
