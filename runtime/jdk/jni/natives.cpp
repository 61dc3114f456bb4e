#include "runtime/jdk/natives.hpp"

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/calls.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/jni/libraries.hpp"
#include "runtime/jdk/jni/references.hpp"
#include "runtime/jdk/lifecycle.hpp"

namespace heddle::runtime {
namespace {

/// Loading a user's library runs its constructors and `JNI_OnLoad`, which are foreign code like the rest of it.
uint64_t load_library(Thread& thread, Slot* arguments) {
  const bool is_jdks = to_utf8(read_slots<Object*>(arguments + 1)).starts_with(vm_options().jdk_home + '/');
  return is_jdks ? call_jni_method(thread, arguments) : jni::call_method_bound(thread, arguments);
}

}  // namespace

void add_jni_natives() {
  jni::register_global_roots();
  jni::open_libraries();
  jni::add_foreign_linker_natives();
  add_natives("jdk/internal/loader/NativeLibraries",
              {{"load", load_library, jdk().library_load_takes_kind ? 5U : 4U, false}});
  add_natives("jdk/internal/loader/RawNativeLibraries", {{"load0", load_library, 2, false}});
}

}  // namespace heddle::runtime
