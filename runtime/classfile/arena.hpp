#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace heddle::classfile {

/// Room for `count` values, which the caller must write and which are never destroyed.
template <typename T>
std::span<T> allocate(std::pmr::memory_resource& arena, size_t count) {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);
  if (count == 0) return {};
  return {static_cast<T*>(arena.allocate(count * sizeof(T), alignof(T))), count};
}

template <typename T>
const T* copy_to(std::pmr::memory_resource& arena, std::span<const T> values) {
  const std::span<T> copy = allocate<T>(arena, values.size());
  std::uninitialized_copy(values.begin(), values.end(), copy.begin());
  return copy.data();
}

}  // namespace heddle::classfile
