#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/classfile/errors.hpp"

namespace heddle::classfile {

using Bytes = std::span<const uint8_t>;

/// Big-endian loads from any alignment.
constexpr uint16_t load_u2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t load_u4(const uint8_t* at) { return uint32_t{load_u2(at)} << 16 | load_u2(at + 2); }
constexpr uint64_t load_u8(const uint8_t* at) { return uint64_t{load_u4(at)} << 32 | load_u4(at + 4); }
constexpr int32_t load_s1(const uint8_t* at) { return (*at ^ 0x80) - 0x80; }
constexpr int32_t load_s2(const uint8_t* at) { return static_cast<int16_t>(load_u2(at)); }
constexpr int32_t load_s4(const uint8_t* at) { return static_cast<int32_t>(load_u4(at)); }

/// A cursor over big-endian data. Reading past the end throws `FormatError`.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  uint8_t u1() { return *advance(1); }
  uint16_t u2() { return load_u2(advance(2)); }
  uint32_t u4() { return load_u4(advance(4)); }
  Bytes bytes(size_t count) { return {advance(count), count}; }
  void skip(size_t count) { advance(count); }

  const uint8_t* position() const { return next_; }
  size_t remaining() const { return static_cast<size_t>(end_ - next_); }
  bool at_end() const { return next_ == end_; }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] static void truncated() { throw FormatError("Truncated class file"); }

  const uint8_t* advance(size_t count) {
    if (count > remaining()) truncated();
    const uint8_t* start = next_;
    next_ += count;
    return start;
  }

  const uint8_t* next_;
  const uint8_t* end_;
};

}  // namespace heddle::classfile
