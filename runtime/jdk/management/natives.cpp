#include "runtime/jdk/management/natives.hpp"

#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {

void add_management_natives() {
  add_memory_bean_natives();
  add_runtime_bean_natives();
  add_thread_bean_natives();
  add_thread_dumper_natives();
}

}  // namespace heddle::runtime
