#pragma once

// What the files of stand-ins share.

#include <cstring>
#include <span>

#include "runtime/execution/objects.hpp"
#include "runtime/jit/bulk/operations.hpp"

// The compiler runs only where there is AVX2 and BMI2.
#define HEDDLE_VECTORISED [[gnu::target("avx2,bmi2"), gnu::optimize("O3")]]

namespace heddle::runtime::jit::bulk {

inline constexpr int64_t kDeclined = -1;
inline constexpr int64_t kMostBytes = kCopyChunkBytes;

inline int32_t length_of(Ref array) { return array ? static_cast<Array*>(array.get())->length : -1; }

/// The first of `count` elements from `start`, or null if the attempt must decline.
template <typename T>
T* elements(Ref array, int64_t start, int64_t count, int64_t stride = 1) {
  const bool fits = start >= 0 && count >= 0 && (start + count) * stride <= length_of(array);
  return fits && count * sizeof(T) <= kMostBytes ? static_cast<Array*>(array.get())->data<T>() + start : nullptr;
}

template <typename T = uint64_t>
T word_at(const uint8_t* bytes) {
  T word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Keeps the C++ compiler from moving what is already in a sum on to the path that each round waits for.
template <typename T>
T settled(T sum) {
  asm("" : "+r"(sum));
  return sum;
}

template <typename Function>
const void* address(Function* function) {
  return reinterpret_cast<const void*>(function);
}

// Each of these stands in the file of that name.
std::span<const BulkOperation> arrays();
std::span<const BulkOperation> big_integers();
std::span<const BulkOperation> ciphers();
std::span<const BulkOperation> digests();

}  // namespace heddle::runtime::jit::bulk
