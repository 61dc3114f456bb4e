#pragma once

#include <string>
#include <string_view>

namespace heddle::runtime::jit::wasm {

/// Encodes a module in the part of WebAssembly's text format that this back end writes: functions, globals, one memory
/// and data, with names in place of indices. Throws `std::logic_error` at anything else.
std::string assemble(std::string_view text);

/// `bytes` as a string of the text format.
std::string quoted(std::string_view bytes);

}  // namespace heddle::runtime::jit::wasm
