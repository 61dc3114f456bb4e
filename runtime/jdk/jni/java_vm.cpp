// JNI's invocation table.

#include "runtime/jdk/jni/env.hpp"

namespace heddle::runtime::jni {
namespace {

jint get_env(JavaVM* /*vm*/, void** result, jint version) noexcept {
  *result = nullptr;
  JNIEnv* env = Env::current();
  if (env == nullptr) return JNI_EDETACHED;
  if (!is_supported_version(version)) return JNI_EVERSION;
  *result = env;
  return JNI_OK;
}

jint attach(JavaVM* vm, void** result, void* /*arguments*/) noexcept { return get_env(vm, result, JNI_VERSION_1_2); }
jint refuse(JavaVM* /*vm*/) noexcept { return JNI_ERR; }

constexpr JNIInvokeInterface_ kFunctions{nullptr, nullptr, nullptr, refuse, attach, refuse, get_env, attach};
constinit JavaVM the_vm{&kFunctions};

}  // namespace

JavaVM* java_vm() { return &the_vm; }

}  // namespace heddle::runtime::jni
