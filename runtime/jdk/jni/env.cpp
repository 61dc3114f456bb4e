#include "runtime/jdk/jni/env.hpp"

#include "runtime/jdk/jni/table.hpp"

namespace heddle::runtime::jni {
namespace {

/// Set only while native code runs, which is when its fiber cannot change OS thread.
thread_local Env* current_env = nullptr;

const Table* function_table() {
  static const Table table = [] {
    Table filled{};
    add_class_functions(filled);
    add_object_functions(filled);
    add_member_functions(filled);
    add_array_functions(filled);
    add_critical_arrays(filled);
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
  threading::enter_native(thread);
}

[[gnu::noinline]] void Env::leave_native() {
  current_env = nullptr;
  threading::leave_native(thread);
}

}  // namespace heddle::runtime::jni
