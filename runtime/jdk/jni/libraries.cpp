#include "runtime/jdk/jni/libraries.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <stdexcept>
#include <vector>

#include "runtime/jdk/jni/env.hpp"
#include "runtime/jdk/jni/java_vm.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "threading/native.hpp"

namespace heddle::runtime::jni {
namespace {

void* libjava = nullptr;
std::vector<void*>& preloaded = *new std::vector<void*>;  // Never destroyed: fibers run while the process exits.

void* open_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_LAZY);
  if (library == nullptr) throw std::runtime_error(fmt::format("cannot load a native library: {}", dlerror()));
  return library;
}

auto* on_load_of(void* library) { return reinterpret_cast<decltype(&JNI_OnLoad)>(dlsym(library, "JNI_OnLoad")); }

}  // namespace

void* open_jdk_library(std::string_view name) {
  return open_library(fmt::format("{}/lib/lib{}.so", vm_options().jdk_home, name));
}

void open_libraries() {
  libjava = open_jdk_library("java");
  if (auto* on_load = on_load_of(libjava)) on_load(java_vm(), nullptr);
  for (const std::string& path : vm_options().native_libraries) {
    // `dlopen` would not look for a bare name in the working directory.
    const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
    preloaded.push_back(open_library(is_here ? "./" + path : path));
  }
}

void initialise_preloaded_libraries(Thread& thread) {
  for (size_t i = 0; i < preloaded.size(); i++) {
    auto* on_load = on_load_of(preloaded[i]);
    if (on_load == nullptr) continue;
    jint version = 0;
    threading::call_bound(thread, [&] {
      NativeFrame frame(Env::of(thread));
      frame.run([&] { version = on_load(java_vm(), nullptr); });
    });
    if (!is_supported_version(version)) {
      throw_new(thread, "java/lang/UnsatisfiedLinkError", "unsupported JNI version 0x{:08X} required by {}",
                static_cast<uint32_t>(version), vm_options().native_libraries[i]);
    }
  }
}

void* find_in_libjava(const std::string& symbol) { return dlsym(libjava, symbol.c_str()); }

void* find_in_preloaded(const std::string& symbol) {
  for (void* library : preloaded) {
    if (void* function = dlsym(library, symbol.c_str())) return function;
  }
  return nullptr;
}

}  // namespace heddle::runtime::jni
