#pragma once

// The stages of the process's one VM, for the launcher and for JNI's invocation interface.

#include <functional>

#include "runtime/execution/thread.hpp"
#include "runtime/jdk/vm.hpp"

namespace heddle::runtime {

inline constexpr std::string_view kShutdownThreadName = "DestroyJavaVM";

/// Makes the heap and the scheduler, whose workers are not started yet. `at_exit` may be empty. Throws
/// std::runtime_error if that fails.
void create_vm(const Options& options, std::function<void(const Statistics&)> at_exit);

/// What `create_vm` was given.
const Options& vm_options();

/// Boots the class library, with the caller as the thread "main". If that fails, says why and halts.
void boot(Thread& main);

/// Gives the caller a java.lang.Thread of its own in `group`, or in the main group if that is null.
void create_thread_object(Thread& thread, std::string_view name, Handle group, bool daemon);

/// The group at the root of all others.
Handle system_thread_group();

/// Clears the pending exception and prints it, running no Java code.
void report_lost_exception(Thread& thread, std::string_view context);

/// Ends the caller as Java sees it: reports a pending exception as uncaught, leaves its group and wakes its joiners.
void leave_java(Thread& thread);

/// Waits for the threads that are not daemons and runs the shutdown hooks. The caller must have left Java.
void shut_down(Thread& thread);

/// Calls `at_exit`, if nothing has yet.
void report_exit();

/// Reports the exit and ends the process.
[[noreturn]] void halt(int status);

}  // namespace heddle::runtime
