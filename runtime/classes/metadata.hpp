#pragma once

// Metadata lives below 4 GiB, so an object header, a frame or a quickened instruction holds a pointer in 32 bits.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "threading/spin_lock.hpp"

/// Declares a global that the start-up snapshot saves, byte for byte, along with the classes' metadata. Neither may
/// point anywhere but into that metadata and the JDK's module image.
#define HEDDLE_SAVED [[gnu::section("heddle_saved")]] constinit

namespace heddle::runtime {

inline uint32_t compress(const void* metadata) { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(metadata)); }

template <typename T>
T* expand(uint32_t word) {
  return reinterpret_cast<T*>(uintptr_t{word});
}

/// A pointer to metadata, in half the room.
template <typename T>
class LowPointer {
 public:
  constexpr LowPointer() = default;
  LowPointer(T* target) : word_(compress(target)) {}  // NOLINT(google-explicit-constructor)
  operator T*() const { return expand<T>(word_); }    // NOLINT(google-explicit-constructor)
  T* operator->() const { return *this; }

 private:
  uint32_t word_ = 0;
};

/// Reserves the address range. It must precede the heap's, which would take the low addresses.
void reserve_metadata();

/// Bytes that classes and their code hold now.
size_t metadata_in_use();

/// All the addresses that classes have taken.
std::span<std::byte> class_metadata();

/// Maps `size` bytes of a file over the start of that range, which nothing may have used yet.
void map_class_metadata(int descriptor, size_t offset, size_t size);

/// A page that has the same address in every process, so that metadata may point to code there.
std::span<std::byte> fixed_page();

/// Zeroed memory for the parts of classes' metadata that grow. Throws std::bad_alloc when the range is full.
void* allocate_metadata(size_t bytes);
void free_metadata(void* memory, size_t bytes);

template <typename T>
struct MetadataAllocator {
  using value_type = T;
  static constexpr size_t kSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  MetadataAllocator() = default;
  template <typename Other>
  MetadataAllocator(const MetadataAllocator<Other>& /*other*/) {}  // NOLINT(google-explicit-constructor)

  T* allocate(size_t count) { return static_cast<T*>(allocate_metadata(count * kSize)); }
  void deallocate(T* items, size_t count) { free_metadata(items, count * kSize); }
  bool operator==(const MetadataAllocator&) const = default;
};

template <typename T>
using MetadataVector = std::vector<T, MetadataAllocator<T>>;
template <typename Key, typename Value>
using MetadataMap =
    std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<>, MetadataAllocator<std::pair<const Key, Value>>>;

/// Makes `new` place an object there.
struct InMetadata {
  static void* operator new(size_t bytes) { return allocate_metadata(bytes); }  // NOLINT(misc-new-delete-overloads)
  static void operator delete(void* memory, size_t bytes) { free_metadata(memory, bytes); }
};

/// Zeroed metadata that is freed all at once, with no destructor run. Any thread may allocate. Throws std::bad_alloc
/// when the range is full.
class Arena final : public std::pmr::memory_resource {
 public:
  /// A pool's memory is never freed. It is no part of the classes' metadata, nor counted as in use.
  enum class Use : bool { Classes, Pool };

  explicit Arena(Use use = Use::Classes) : use_(use) {}
  Arena(const Arena&) = delete;
  ~Arena() override;

  template <typename T, typename... Arguments>
  T& make(Arguments&&... arguments) {
    return *new (allocate(sizeof(T), alignof(T))) T{std::forward<Arguments>(arguments)...};
  }

  template <typename T>
  std::span<T> make_array(size_t count) {
    auto* items = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));  // NOLINT(bugprone-sizeof-expression)
    std::uninitialized_default_construct_n(items, count);
    return {items, count};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> copied = make_array<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copied.data());
    return copied;
  }

  /// The copy is followed by a NUL.
  std::string_view copy(std::string_view text);

 private:
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* /*memory*/, size_t /*bytes*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  /// Starts each chunk.
  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  const Use use_;
  threading::SpinLock lock_;
  uintptr_t cursor_ = 0;
  uintptr_t limit_ = 0;
  Chunk* last_ = nullptr;
};

/// Gives `T` an `operator new` that places it in metadata, for objects whose address goes into a lock word.
template <typename T>
class LowAllocated {
 public:
  static void* operator new(size_t bytes) {
    Pool& shared = pool();
    shared.lock.lock();
    Free* reused = shared.free;
    if (reused != nullptr) shared.free = reused->next;
    shared.lock.unlock();
    return reused != nullptr ? reused : shared.arena.allocate(bytes, alignof(T));
  }

  static void operator delete(void* memory) {
    Pool& shared = pool();
    shared.lock.lock();
    shared.free = new (memory) Free{shared.free};
    shared.lock.unlock();
  }

 private:
  struct Free {
    Free* next;
  };
  struct Pool {
    threading::SpinLock lock;
    Free* free = nullptr;
    Arena arena{Arena::Use::Pool};
  };

  static Pool& pool() {
    static Pool& shared = *new Pool;  // Never destroyed: fibers run while the process exits.
    return shared;
  }
};

}  // namespace heddle::runtime
