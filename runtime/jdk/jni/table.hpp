#pragma once

// JNI's function table. An implementation takes `Env&` and then the C function's parameters, where
//
//     a reference may be taken as a Handle, as a Class& (null is a NullPointerException) or as the jobject it is,
//     a jmethodID is a Method& and a jfieldID a Field&.
//
// It returns the C function's result, or an object, class, method or field for it to be made from.

#include <jni.h>

#include <type_traits>

#include "runtime/execution/mirrors.hpp"
#include "runtime/jdk/jni/env.hpp"

namespace heddle::runtime::jni {

/// Has the functions of the latest JDK, whichever one's header the VM is built with.
struct Table : JNINativeInterface_ {
  static constexpr size_t kIsVirtualThread = 234;
  static constexpr size_t kGetStringUtfLengthAsLong = 235;

  template <typename Signature>
  Signature*& at(size_t index) {
    return reinterpret_cast<Signature**>(this)[index];
  }

  void* room_for_later_functions[2];
};

namespace adapt {

class Reference : public Local {
 public:
  Reference(Env& env, jobject reference)
      : Local(env.thread, env.resolve(reference)), env_(env), reference_(reference) {}

  operator Class&() const { return mirrored_class(require_non_null(env_.thread, *this).get()); }
  operator jobject() const { return reference_; }

 private:
  Env& env_;
  jobject reference_;
};

template <typename T>
decltype(auto) argument(Env& env, T value) {
  if constexpr (std::is_convertible_v<T, jobject>) {
    return Reference(env, value);
  } else if constexpr (std::is_same_v<T, jmethodID>) {
    return *reinterpret_cast<Method*>(value);
  } else if constexpr (std::is_same_v<T, jfieldID>) {
    return *reinterpret_cast<Field*>(value);
  } else {
    return T{value};
  }
}

template <typename Result, typename T>
Result result(Env& env, T value) {
  if constexpr (std::is_convertible_v<T, Object*>) {
    return static_cast<Result>(env.locals.add(value));
  } else if constexpr (std::is_same_v<T, Class*>) {
    return result<Result>(env, value == nullptr ? nullptr : value->mirror().get());
  } else if constexpr (std::is_convertible_v<T, Member*>) {
    return reinterpret_cast<Result>(value);
  } else {
    return static_cast<Result>(value);
  }
}

template <auto Function, auto Failure, typename Result, typename... Parameters>
Result entry(JNIEnv* jni, Parameters... parameters) noexcept {
  Env& env = *static_cast<Env*>(jni);
  if constexpr (std::is_void_v<Result>) {
    run_in_vm(env, [&] { Function(env, argument(env, parameters)...); });
  } else {
    Result value{};
    if constexpr (Failure != 0) value = Failure;
    run_in_vm(env, [&] { value = result<Result>(env, Function(env, argument(env, parameters)...)); });
    return value;
  }
}

}  // namespace adapt

/// Fills `slot` with a C function that runs `Function` in the VM, and returns `Failure` if that throws.
template <auto Function, auto Failure = 0, typename Result, typename... Parameters>
void implement(Result (*&slot)(JNIEnv*, Parameters...)) {
  slot = adapt::entry<Function, Failure, Result, Parameters...>;
}

// Each of these stands in the file of that name.
void add_class_functions(Table& table);
void add_object_functions(Table& table);
void add_member_functions(Table& table);
void add_array_functions(Table& table);
void add_critical_arrays(Table& table);
void add_string_functions(Table& table);

}  // namespace heddle::runtime::jni
