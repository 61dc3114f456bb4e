#pragma once

#include <cstdint>

/// The first frame type of each form (JVMS 4.7.4). Those that chop and append lie either side of `kSameExtended`.
namespace heddle::classfile::stack_map_forms {

inline constexpr uint8_t kOneStackItem = 64;
inline constexpr uint8_t kReserved = 128;
inline constexpr uint8_t kOneStackItemExtended = 247;
inline constexpr uint8_t kSameExtended = 251;
inline constexpr uint8_t kFull = 255;

}  // namespace heddle::classfile::stack_map_forms
