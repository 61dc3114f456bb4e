// Unsafe's access to memory. An object and an offset add up to an address, and null is zero, so one formula serves
// the heap and everything outside it.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "runtime/classes/linking.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

/// Set or copied between polls.
constexpr int64_t kChunkBytes = 16 << 10;

template <typename T>
T* address(Object* base, int64_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

/// How a value of `T` lies in memory.
template <typename T>
using Stored =
    std::conditional_t<std::is_pointer_v<T>, uint32_t,
                       std::conditional_t<sizeof(T) == 8, uint64_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t,
                                                             std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>>>;

template <typename T>
void note_write(Object* base, int64_t offset) {
  if constexpr (std::is_pointer_v<T>) gc::after_write(base, address<Ref>(base, offset));
}

/// Every load on x86-64 acquires, so this serves for volatile reads too.
template <typename T>
T get(Object* /*unsafe*/, Object* base, int64_t offset) {
  return from_bits<T>(__atomic_load_n(address<Stored<T>>(base, offset), __ATOMIC_ACQUIRE));
}

template <typename T, int Order>
void put(Object* /*unsafe*/, Object* base, int64_t offset, T value) {
  __atomic_store_n(address<Stored<T>>(base, offset), static_cast<Stored<T>>(to_bits(value)), Order);
  note_write<T>(base, offset);
}

template <typename T>
T compare_and_exchange(Object* /*unsafe*/, Object* base, int64_t offset, T expected, T value) {
  auto seen = static_cast<Stored<T>>(to_bits(expected));
  __atomic_compare_exchange_n(address<Stored<T>>(base, offset), &seen, static_cast<Stored<T>>(to_bits(value)), false,
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  note_write<T>(base, offset);
  return from_bits<T>(seen);
}

template <typename T>
bool compare_and_set(Object* unsafe, Object* base, int64_t offset, T expected, T value) {
  return compare_and_exchange(unsafe, base, offset, expected, value) == expected;
}

template <typename T>
T get_and_set(Object* /*unsafe*/, Object* base, int64_t offset, T value) {
  const auto old =
      __atomic_exchange_n(address<Stored<T>>(base, offset), static_cast<Stored<T>>(to_bits(value)), __ATOMIC_SEQ_CST);
  note_write<T>(base, offset);
  return from_bits<T>(old);
}

template <typename T>
T get_and_add(Object* /*unsafe*/, Object* base, int64_t offset, T amount) {
  return __atomic_fetch_add(address<T>(base, offset), amount, __ATOMIC_SEQ_CST);
}

// The table keeps views of its names, so they are literals.
#define ACCESSORS(Name, T)                                                                                         \
  leaf<get<T>>("get" #Name), leaf<get<T>>("get" #Name "Volatile"), leaf<get<T>>("get" #Name "Acquire"),            \
      leaf<get<T>>("get" #Name "Opaque"), leaf<put<T, __ATOMIC_RELEASE>>("put" #Name),                             \
      leaf<put<T, __ATOMIC_RELEASE>>("put" #Name "Release"), leaf<put<T, __ATOMIC_RELEASE>>("put" #Name "Opaque"), \
      leaf<put<T, __ATOMIC_SEQ_CST>>("put" #Name "Volatile")
#define ATOMICS(Name, T)                                                                                \
  leaf<compare_and_set<T>>("compareAndSet" #Name), leaf<compare_and_set<T>>("weakCompareAndSet" #Name), \
      leaf<compare_and_exchange<T>>("compareAndExchange" #Name), leaf<get_and_set<T>>("getAndSet" #Name)

/// Calls `work(start, count)` on pieces of `size` bytes, in either direction, and polls between them.
template <typename Work>
void in_chunks(Thread& thread, int64_t size, bool backwards, Work work) {
  for (int64_t done = 0; done < size; done += kChunkBytes) {
    if (done != 0) threading::poll(thread);
    const int64_t count = std::min(kChunkBytes, size - done);
    work(backwards ? size - done - count : done, count);
  }
}

void set_memory(Thread& thread, Object* /*unsafe*/, Handle base, int64_t offset, int64_t size, int8_t value) {
  in_chunks(thread, size, false, [&](int64_t start, int64_t count) {
    std::memset(address<char>(base.get(), offset + start), value, count);
  });
}

void copy_swapping(Thread& thread, Object* /*unsafe*/, Handle source, int64_t from, Handle target, int64_t to,
                   int64_t size, int64_t element_size) {
  in_chunks(thread, size, source.ref() == target.ref() && from < to, [&](int64_t start, int64_t count) {
    char* out = address<char>(target.get(), to + start);
    std::memmove(out, address<char>(source.get(), from + start), count);
    for (int64_t i = 0; element_size > 1 && i < count; i += element_size) std::reverse(out + i, out + i + element_size);
  });
}

void copy_memory(Thread& thread, Object* unsafe, Handle source, int64_t from, Handle target, int64_t to, int64_t size) {
  copy_swapping(thread, unsafe, source, from, target, to, size, 1);
}

int64_t reallocate(Object* /*unsafe*/, int64_t memory, int64_t size) {
  return reinterpret_cast<int64_t>(std::realloc(reinterpret_cast<void*>(memory), size));
}

const Class& require_array(Thread& thread, const Class& type) {
  if (!type.is_array()) throw_new(thread, "java/io/InvalidClassException");
  return type;
}

int32_t array_base_offset(Thread& thread, Object* /*unsafe*/, Class& type) {
  require_array(thread, type);
  return Array::kDataOffset;
}

int32_t array_index_scale(Thread& thread, Object* /*unsafe*/, Class& type) {
  return 1 << require_array(thread, type).element_shift;
}

int32_t load_average(Object* /*unsafe*/, Array* averages, int32_t count) {
  return getloadavg(averages->data<double>(), count);
}

void fence(Object* /*unsafe*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

/// x86-64 reorders only a store with a later load, and the interpreter reorders nothing.
void free_fence(Object* /*unsafe*/) {}

}  // namespace

void add_unsafe_natives() {
  add_natives(
      "jdk/internal/misc/Unsafe",
      {
          nothing("registerNatives"),
          ACCESSORS(Boolean, bool),
          ACCESSORS(Byte, int8_t),
          ACCESSORS(Char, char16_t),
          ACCESSORS(Short, int16_t),
          ACCESSORS(Int, int32_t),
          ACCESSORS(Long, int64_t),
          ACCESSORS(Float, float),
          ACCESSORS(Double, double),
          ACCESSORS(Reference, Object*),
          ATOMICS(Int, int32_t),
          ATOMICS(Long, int64_t),
          ATOMICS(Reference, Object*),
          leaf<get_and_add<int32_t>>("getAndAddInt"),
          leaf<get_and_add<int64_t>>("getAndAddLong"),
          leaf<get<int32_t>>("getIntUnaligned"),
          leaf<get<int64_t>>("getLongUnaligned"),
          leaf<fence>("fullFence"),
          leaf<free_fence>("loadFence"),
          leaf<free_fence>("storeFence"),
          native<set_memory>("setMemory0"),
          native<copy_memory>("copyMemory0"),
          native<copy_swapping>("copySwapMemory0"),
          leaf<[](Object* unsafe, int64_t size) { return reallocate(unsafe, 0, size); }>("allocateMemory0"),
          leaf<reallocate>("reallocateMemory0"),
          leaf<[](Object* /*unsafe*/, int64_t memory) { std::free(reinterpret_cast<void*>(memory)); }>("freeMemory0"),
          native<array_base_offset>("arrayBaseOffset0"),
          native<array_index_scale>("arrayIndexScale0"),
          native<[](Thread& thread, Object* /*unsafe*/, Class& type) { return new_instance(thread, type); }>(
              "allocateInstance"),
          native<[](Thread& thread, Object* /*unsafe*/, Class& type) { initialise(thread, type); }>(
              "ensureClassInitialized0"),
          native<[](Object* /*unsafe*/, Class& type) { return !type.is_initialised(); }>("shouldBeInitialized0"),
          native<[](Thread& thread, Object* /*unsafe*/, Handle thrown) {
            throw_object(thread, require_non_null(thread, thrown).get());
          }>("throwException"),
          leaf<load_average>("getLoadAverage0"),
      });
}

}  // namespace heddle::runtime
