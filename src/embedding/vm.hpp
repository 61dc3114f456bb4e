#pragma once

// Heddle as a C++ library. It is all inline, on top of JNI, so a program links only libjvm.so.

#include <jni.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/embedding/values.hpp"

namespace heddle::embedding {

/// A throwable that Java code did not catch. The message is its `toString()`.
struct JavaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The process's one VM. Any OS thread may use it. Classes have their binary names, such as "java.lang.Math".
class Vm {
 public:
  /// Takes options as the command does, each with its value in one string: "-Djava.class.path=app.jar", "--workers=2".
  explicit Vm(std::vector<std::string> options = {}) {
    std::vector<JavaVMOption> entries(options.size());
    for (size_t i = 0; i < options.size(); i++) entries[i].optionString = options[i].data();
    JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(entries.size()), entries.data(), JNI_FALSE};
    void* env = nullptr;
    const jint status = JNI_CreateJavaVM(&vm_, &env, &arguments);
    if (status == JNI_EEXIST) throw std::logic_error("a process can create only one Java VM");
    if (status != JNI_OK) throw std::runtime_error("the Java VM could not be created; standard error says why");
  }
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;

  /// Waits for the threads that are not daemons, and runs the shutdown hooks.
  ~Vm() { vm_->DestroyJavaVM(); }

  /// Calls the static method whose parameters and result have these C++ types.
  template <typename Result = void, typename... Arguments>
  Result call(const std::string& class_name, const std::string& method, const Arguments&... arguments) {
    const Scope scope(vm_);
    JNIEnv* env = scope.env;
    jclass type = scope.find_class(class_name);
    jmethodID id =
        scope.checked(env->GetStaticMethodID(type, method.c_str(), method_descriptor<Result, Arguments...>().c_str()));
    const auto invoke = [&] {
      return (env->*Value<Result>::kCall)(type, id, scope.checked(ValueOf<Arguments>::to_java(env, arguments))...);
    };
    if constexpr (std::is_void_v<Result>) {
      invoke();
      scope.check();
    } else {
      return Value<Result>::from_java(env, scope.checked(invoke()));
    }
  }

  /// Makes `Function`, a function or a lambda with no captures, the body of the native method with its signature. A
  /// std::exception that leaves it becomes a RuntimeException.
  template <auto Function>
  void define(const std::string& class_name, std::string method) {
    using Bound = Native<Function, decltype(+Function)>;
    const Scope scope(vm_);
    std::string descriptor = Bound::descriptor();
    const JNINativeMethod entry{method.data(), descriptor.data(), reinterpret_cast<void*>(&Bound::entry)};
    scope.checked(scope.env->RegisterNatives(scope.find_class(class_name), &entry, 1));
  }

  /// For all that this class leaves out.
  JavaVM* jni() const { return vm_; }

 private:
  /// A frame of local references, on a thread that is attached for that long if it was not before.
  class Scope {
   public:
    explicit Scope(JavaVM* vm)
        : vm_(vm), was_attached_(vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10) == JNI_OK) {
      if (vm->AttachCurrentThread(reinterpret_cast<void**>(&env), nullptr) != JNI_OK ||
          env->PushLocalFrame(0) != JNI_OK) {
        throw std::runtime_error("this thread cannot enter the Java VM");
      }
    }
    Scope(const Scope&) = delete;
    ~Scope() {
      env->PopLocalFrame(nullptr);
      if (!was_attached_) vm_->DetachCurrentThread();
    }

    void check() const {
      jthrowable thrown = env->ExceptionOccurred();
      if (thrown == nullptr) return;
      env->ExceptionClear();
      jobject text = env->CallObjectMethod(
          thrown, env->GetMethodID(env->GetObjectClass(thrown), "toString", "()Ljava/lang/String;"));
      env->ExceptionClear();
      throw JavaError(text == nullptr ? "a throwable with no description" : Value<std::string>::from_java(env, text));
    }

    template <typename T>
    T checked(T result) const {
      check();
      return result;
    }

    jclass find_class(std::string name) const {
      std::replace(name.begin(), name.end(), '.', '/');
      return checked(env->FindClass(name.c_str()));
    }

    JNIEnv* env = nullptr;

   private:
    JavaVM* vm_;
    bool was_attached_;
  };

  template <auto Function, typename Signature>
  struct Native;

  template <auto Function, typename Result, bool NoThrow, typename... Parameters>
  struct Native<Function, Result (*)(Parameters...) noexcept(NoThrow)> {
    using JniResult = typename Value<Result>::Jni;

    static std::string descriptor() { return method_descriptor<Result, Parameters...>(); }

    static JniResult entry(JNIEnv* env, jobject /*receiver*/, typename ValueOf<Parameters>::Jni... arguments) noexcept {
      std::string failure;
      try {
        if constexpr (std::is_void_v<Result>) {
          return Function(ValueOf<Parameters>::from_java(env, arguments)...);
        } else {
          return Value<Result>::to_java(env, Function(ValueOf<Parameters>::from_java(env, arguments)...));
        }
      } catch (const std::exception& error) {
        failure = error.what();
      }
      env->ThrowNew(env->FindClass("java/lang/RuntimeException"), failure.c_str());
      return JniResult();
    }
  };

  JavaVM* vm_ = nullptr;
};

}  // namespace heddle::embedding
