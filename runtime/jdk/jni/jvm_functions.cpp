// The functions of libjvm.so that the JDK's C code calls. Those that only stand for a native method are not here: the
// VM binds such methods by their Java names.

#include <dlfcn.h>

#include <cfenv>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/jdk/jni/env.hpp"
#include "runtime/jdk/jni/java_vm.hpp"
#include "runtime/jdk/jni/libraries.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "threading/clock.hpp"

using heddle::runtime::jni::Env;
namespace runtime = heddle::runtime;
namespace jni = heddle::runtime::jni;

#pragma GCC visibility push(default)
extern "C" {

/// Unlike `vsnprintf`, returns -1 if the text is cut short.
int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<intptr_t>(size) <= 0) return -1;
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return static_cast<size_t>(length) >= size ? -1 : length;
}

int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

int jio_vfprintf(FILE* file, const char* format, va_list arguments) { return std::vfprintf(file, format, arguments); }

int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

void* JVM_LoadLibrary(const char* path, jboolean throw_on_failure) {
  // A library that was built with -ffast-math changes the processor's arithmetic as it loads.
  std::fenv_t arithmetic;
  std::fegetenv(&arithmetic);
  void* library = dlopen(path, RTLD_LAZY);
  std::fesetenv(&arithmetic);
  if (library == nullptr && throw_on_failure != JNI_FALSE) {
    Env& env = *Env::current();
    const std::string reason = dlerror();
    run_in_vm(env, [&] { runtime::throw_new(env.thread, "java/lang/UnsatisfiedLinkError", "{}: {}", path, reason); });
  }
  return library;
}

void* JVM_LoadZipLibrary() noexcept { return jni::open_jdk_library("zip"); }
void JVM_UnloadLibrary(void* library) { dlclose(library); }
void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }
jboolean JVM_IsSupportedJNIVersion(jint version) { return static_cast<jboolean>(jni::is_supported_version(version)); }

jclass JVM_FindClassFromBootLoader(JNIEnv* jni_env, const char* name) {
  Env& env = *static_cast<Env*>(jni_env);
  jobject found = nullptr;
  run_in_vm(env, [&] {
    const runtime::Class* type = name == nullptr ? nullptr : try_load_class(env.thread, runtime::boot_loader(), name);
    if (type != nullptr) found = env.locals.add(type->mirror().get());
  });
  return static_cast<jclass>(found);
}

// Their holders make no JNI calls that wait, so no fiber is suspended while it holds one.
void* JVM_RawMonitorCreate() { return new (std::nothrow) std::recursive_mutex; }
void JVM_RawMonitorDestroy(void* monitor) { delete static_cast<std::recursive_mutex*>(monitor); }
void JVM_RawMonitorExit(void* monitor) { static_cast<std::recursive_mutex*>(monitor)->unlock(); }
jint JVM_RawMonitorEnter(void* monitor) {
  static_cast<std::recursive_mutex*>(monitor)->lock();
  return JNI_OK;
}

jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*unused*/) { return heddle::threading::now_ns(); }
jlong JVM_CurrentTimeMillis(JNIEnv* /*env*/, jclass /*unused*/) {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

jint JVM_ActiveProcessorCount() { return static_cast<jint>(runtime::vm_options().threading.workers); }

char* JVM_NativePath(char* path) { return path; }
jstring JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF(P_tmpdir); }

jboolean JVM_IsPreviewEnabled() { return static_cast<jboolean>(runtime::loading_config().enable_preview); }
jboolean JVM_IsFinalizationEnabled(JNIEnv* /*env*/) { return JNI_TRUE; }
jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }
jboolean JVM_IsUseContainerSupport() { return JNI_TRUE; }
jboolean JVM_IsContainerized() { return JNI_FALSE; }
jboolean JVM_IsForeignLinkerSupported() { return JNI_FALSE; }
/// So the library makes each virtual thread a thread of the VM, which is a fiber.
jboolean JVM_IsContinuationsSupported() { return JNI_FALSE; }
/// HotSpot counts these for its flight recorder.
void JVM_ReportFinalizationComplete(JNIEnv* /*env*/, jobject /*finalizee*/) {}

}  // extern "C"
#pragma GCC visibility pop
