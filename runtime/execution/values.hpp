#pragma once

// Java values as they travel through slots and through the 64 bits of a result.

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Slots that a C++ value takes.
template <typename T>
inline constexpr unsigned kSlotsOf = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

/// `T` is a primitive of Java's width (bool, int8_t, char16_t, int16_t, int32_t, int64_t, float, double) or an object.
template <typename T>
uint64_t to_bits(T value) {
  if constexpr (std::is_null_pointer_v<T>) {
    return 0;
  } else if constexpr (std::is_base_of_v<Handle, T>) {
    return value.ref().bits();
  } else if constexpr (std::is_pointer_v<T>) {
    return Ref(value).bits();
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<uint64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<uint32_t>(value);
  } else {
    return static_cast<uint32_t>(static_cast<int32_t>(value));  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <typename T>
T from_bits(uint64_t bits) {
  if constexpr (std::is_void_v<T>) {
    return;
  } else if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(Ref::from_bits(static_cast<uint32_t>(bits)).get());
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(bits);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<uint32_t>(bits));
  } else {
    return static_cast<T>(static_cast<uint32_t>(bits));
  }
}

/// Two slots need not be aligned to 8 bytes.
template <typename T>
T read_slots(const Slot* slots) {
  std::conditional_t<kSlotsOf<T> == 2, uint64_t, uint32_t> bits;
  std::memcpy(&bits, slots, sizeof bits);
  return from_bits<T>(bits);
}

template <typename T>
void write_slots(Slot* slots, T value) {
  const uint64_t bits = to_bits(value);
  std::memcpy(slots, &bits, kSlotsOf<T> * sizeof(Slot));
}

/// Reads or writes the field or element at `offset` in `object`, for callers that know its type only at run time.
/// A volatile write needs a fence after it.
uint64_t read_value(Object* object, size_t offset, BasicType type);
void write_value(Object* object, size_t offset, BasicType type, uint64_t bits);

/// Cuts an int down to `type` and extends it again, as a store and a load would.
uint64_t narrow(BasicType type, uint64_t bits);

}  // namespace heddle::runtime
