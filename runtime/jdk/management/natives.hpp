#pragma once

// The parts of `add_management_natives`, one for each file here. The operating-system bean needs none: the JDK's own
// library reads its figures from the kernel.

namespace heddle::runtime {

void add_memory_bean_natives();
void add_runtime_bean_natives();
void add_thread_bean_natives();
void add_thread_dumper_natives();

}  // namespace heddle::runtime
