#pragma once

// What a module carries besides its methods, in the text format. It gets only the functions that it calls.
//
// Memory holds the constant objects, the stack of roots, and then the heap. An object starts with 16 bytes:
//
//     0: its size    4: its class's number    6: whether the host holds it    8: a link    12: an array's length
//
// The number of an array of primitives is `kDimension` for each dimension, plus its element's place in
// `kElementTypes`, whose low two bits are the logarithm of the element's size. Free memory has the number 0.

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::runtime::jit::wasm {

inline constexpr std::string_view kElementTypes = "ZCFDBSIJ";
inline constexpr uint32_t kDimension = 16;
inline constexpr uint32_t kFirstOtherClass = 4096;

/// A definition starts at the start of a line, after its comments, and its other lines are indented.
std::string_view arithmetic_support();
std::string_view heap_support();

/// Adds the definitions that `text` names, or that those do, unless it has its own.
void add_support(std::string& text, std::string_view support);

}  // namespace heddle::runtime::jit::wasm
