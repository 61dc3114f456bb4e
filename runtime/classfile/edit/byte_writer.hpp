#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/classfile/bytes.hpp"

namespace heddle::classfile {

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes as_bytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

/// Appends big-endian data. Each method keeps the low bits of its argument.
struct ByteWriter {
  void u1(uint64_t value) { bytes.push_back(static_cast<char>(value)); }
  void u2(uint64_t value) {
    u1(value >> 8);
    u1(value);
  }
  void u4(uint64_t value) {
    u2(value >> 16);
    u2(value);
  }
  void append(std::string_view more) { bytes += more; }

  std::string bytes;
};

}  // namespace heddle::classfile
