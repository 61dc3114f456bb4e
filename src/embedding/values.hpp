#pragma once

// The C++ types that cross into Java: bool, int8_t, char16_t, int16_t, int32_t, int64_t, float, double and std::string.

#include <jni.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace heddle::embedding {

/// `Jni` is how JNI passes a `T`, and `Call` calls a static method that returns one.
template <typename T, typename JniType, char Letter, auto Call>
struct PrimitiveValue {
  using Jni = JniType;
  static constexpr auto kCall = Call;

  static std::string descriptor() { return {Letter}; }
  static Jni to_java(JNIEnv* /*env*/, T value) { return static_cast<Jni>(value); }
  static T from_java(JNIEnv* /*env*/, Jni value) { return static_cast<T>(value); }
};

template <typename T>
struct Value;

// clang-format off
template <> struct Value<bool> : PrimitiveValue<bool, jboolean, 'Z', &JNIEnv::CallStaticBooleanMethod> {};
template <> struct Value<int8_t> : PrimitiveValue<int8_t, jbyte, 'B', &JNIEnv::CallStaticByteMethod> {};
template <> struct Value<char16_t> : PrimitiveValue<char16_t, jchar, 'C', &JNIEnv::CallStaticCharMethod> {};
template <> struct Value<int16_t> : PrimitiveValue<int16_t, jshort, 'S', &JNIEnv::CallStaticShortMethod> {};
template <> struct Value<int32_t> : PrimitiveValue<int32_t, jint, 'I', &JNIEnv::CallStaticIntMethod> {};
template <> struct Value<int64_t> : PrimitiveValue<int64_t, jlong, 'J', &JNIEnv::CallStaticLongMethod> {};
template <> struct Value<float> : PrimitiveValue<float, jfloat, 'F', &JNIEnv::CallStaticFloatMethod> {};
template <> struct Value<double> : PrimitiveValue<double, jdouble, 'D', &JNIEnv::CallStaticDoubleMethod> {};
// clang-format on

template <>
struct Value<void> {
  using Jni = void;
  static constexpr auto kCall = &JNIEnv::CallStaticVoidMethod;

  static std::string descriptor() { return "V"; }
};

/// In modified UTF-8, which differs from UTF-8 in NUL and beyond U+FFFF.
template <>
struct Value<std::string> {
  using Jni = jobject;
  static constexpr auto kCall = &JNIEnv::CallStaticObjectMethod;

  static std::string descriptor() { return "Ljava/lang/String;"; }
  static Jni to_java(JNIEnv* env, const std::string& value) { return env->NewStringUTF(value.c_str()); }

  static std::string from_java(JNIEnv* env, Jni value) {
    if (value == nullptr) throw std::invalid_argument("a null String has no std::string");
    auto* string = static_cast<jstring>(value);
    std::string text(env->GetStringUTFLength(string), '\0');
    env->GetStringUTFRegion(string, 0, env->GetStringLength(string), text.data());
    return text;
  }
};

template <>
struct Value<const char*> : Value<std::string> {};

template <typename T>
using ValueOf = Value<std::decay_t<const T>>;

template <typename Result, typename... Parameters>
std::string method_descriptor() {
  return (std::string("(") + ... + ValueOf<Parameters>::descriptor()) + ")" + ValueOf<Result>::descriptor();
}

}  // namespace heddle::embedding
