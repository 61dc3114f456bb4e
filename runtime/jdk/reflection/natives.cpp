#include "runtime/jdk/reflection/natives.hpp"

#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {

void add_reflection_natives() {
  add_array_natives();
  add_assertion_natives();
  add_caller_natives();
  add_class_natives();
  add_constant_pool_natives();
  add_invocation_natives();
  add_loader_natives();
  add_member_natives();
  add_method_handle_natives();
  add_module_natives();
  add_nesting_natives();
  add_null_pointer_natives();
  add_perf_natives();
  add_stack_walker_natives();
}

}  // namespace heddle::runtime
