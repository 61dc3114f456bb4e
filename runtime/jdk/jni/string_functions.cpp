// JNI's functions on strings. Characters are always copied, so a critical section on a string delays nothing.

#include <algorithm>
#include <limits>

#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/jni/table.hpp"

namespace heddle::runtime::jni {
namespace {

Object* contents(Env& env, Handle string) { return require_non_null(env.thread, string).get(); }

Object* from_utf16(Env& env, const jchar* characters, jsize length) {
  if (length < 0) throw_new(env.thread, "java/lang/NegativeArraySizeException", "{}", length);
  return new_string(env.thread, std::u16string_view(reinterpret_cast<const char16_t*>(characters), length));
}

Object* from_utf8(Env& env, const char* text) { return text == nullptr ? nullptr : new_string(env.thread, text); }

jsize utf16_length(Env& env, Handle string) { return string_length(contents(env, string)); }

template <typename Length>
Length utf8_length(Env& env, Handle string) {
  const size_t length = to_modified_utf8(contents(env, string)).size();
  return static_cast<Length>(std::min<size_t>(length, std::numeric_limits<Length>::max()));
}

/// The copy ends with a NUL, and `release` frees it.
template <typename Text>
const void* copy_out(const Text& text, jboolean* is_copy) {
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  auto* copy = static_cast<typename Text::pointer>(::operator new((text.size() + 1) * sizeof(text[0])));
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

template <typename Character>
void release(JNIEnv* /*env*/, jstring /*string*/, const Character* copy) noexcept {
  ::operator delete(const_cast<Character*>(copy));
}

const void* get_utf16(Env& env, Handle string, jboolean* is_copy) {
  return copy_out(to_utf16(contents(env, string)), is_copy);
}

const void* get_utf8(Env& env, Handle string, jboolean* is_copy) {
  return copy_out(to_modified_utf8(contents(env, string)), is_copy);
}

std::u16string region(Env& env, Handle string, jsize start, jsize count) {
  if (start < 0 || count < 0 || start > utf16_length(env, string) - count) {
    throw_new(env.thread, "java/lang/StringIndexOutOfBoundsException");
  }
  std::u16string text(count, u'\0');
  for (jsize i = 0; i < count; i++) text[i] = string_char(string.get(), start + i);
  return text;
}

void get_utf16_region(Env& env, Handle string, jsize start, jsize count, jchar* out) {
  const std::u16string text = region(env, string, start, count);
  std::copy(text.begin(), text.end(), out);
}

void get_utf8_region(Env& env, Handle string, jsize start, jsize count, char* out) {
  const std::string text = classfile::to_modified_utf8(region(env, string, start, count));
  if (out != nullptr) std::copy_n(text.c_str(), text.size() + 1, out);
}

}  // namespace

void add_string_functions(Table& table) {
  implement<from_utf16>(table.NewString);
  implement<from_utf8>(table.NewStringUTF);
  implement<utf16_length>(table.GetStringLength);
  implement<utf8_length<jsize>>(table.GetStringUTFLength);
  implement<utf8_length<jlong>>(table.at<jlong(JNIEnv*, jstring)>(Table::kGetStringUtfLengthAsLong));
  implement<get_utf16>(table.GetStringChars);
  implement<get_utf16>(table.GetStringCritical);
  implement<get_utf8>(table.GetStringUTFChars);
  table.ReleaseStringChars = release<jchar>;
  table.ReleaseStringCritical = release<jchar>;
  table.ReleaseStringUTFChars = release<char>;
  implement<get_utf16_region>(table.GetStringRegion);
  implement<get_utf8_region>(table.GetStringUTFRegion);
}

}  // namespace heddle::runtime::jni
