#pragma once

#include <string>
#include <string_view>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// From modified UTF-8, or UTF-16. The text must not be in the heap.
Object* new_string(Thread& thread, std::string_view text);
Object* new_string(Thread& thread, std::u16string_view text);

/// From the world outside, whose UTF-8 has a four-byte form.
Object* new_string_from_utf8(Thread& thread, std::string_view text);
Array* new_strings_from_utf8(Thread& thread, std::span<const std::string> texts);

/// These read a string that is not null, and do not collect.
int32_t string_length(Object* string);
char16_t string_char(Object* string, int32_t index);
std::u16string to_utf16(Object* string);
/// For names and messages within the VM.
std::string to_modified_utf8(Object* string);
/// For the world outside. A lone surrogate becomes '?'.
std::string to_utf8(Object* string);

/// As `String.intern`. Does not collect.
Object* intern(Object* string);
inline Object* intern(Thread& thread, std::string_view text) { return intern(new_string(thread, text)); }

/// For a caller beside which no other thread runs.
std::vector<Ref> interned_strings();

void sweep_interned_strings(const gc::Liveness& liveness);

}  // namespace heddle::runtime
