#include "runtime/jdk/jni/env.hpp"

#include <algorithm>
#include <array>

#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/table.hpp"
#include "threading/native.hpp"

namespace heddle::runtime::jni {
namespace {

/// Set only while native code runs, which is when its fiber cannot change OS thread.
thread_local Env* current_env = nullptr;

/// From 9 on, a JNI version is named for the JDK that brought it.
constexpr jint version_of(int jdk) { return jdk << 16; }

constexpr std::array kVersions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                               JNI_VERSION_1_8, version_of(9),   version_of(10),  version_of(19),
                               version_of(20),  version_of(21),  version_of(24)};

const Table* function_table() {
  static const Table table = [] {
    Table filled{};
    add_class_functions(filled);
    add_object_functions(filled);
    add_member_functions(filled);
    add_array_functions(filled);
    add_string_functions(filled);
    return filled;
  }();
  return &table;
}

}  // namespace

Env::Env(Thread& owner) : JNIEnv{function_table()}, thread(owner) {}

// Not inlined, so that no caller keeps the address of `current_env` across a switch.
[[gnu::noinline]] Env* Env::current() { return current_env; }

[[gnu::noinline]] void Env::enter_native() {
  current_env = this;
  if (critical_sections == 0) threading::enter_native(thread);
}

[[gnu::noinline]] void Env::leave_native() {
  current_env = nullptr;
  if (critical_sections == 0) threading::leave_native(thread);
}

jint latest_version() {
  return *(std::upper_bound(kVersions.begin(), kVersions.end(), version_of(vm.jdk_version)) - 1);
}

bool is_supported_version(jint version) {
  // Before there is a VM, its JDK is not known.
  return std::binary_search(kVersions.begin(), kVersions.end(), version) &&
         (vm.jdk_version == 0 || version <= latest_version());
}

}  // namespace heddle::runtime::jni
