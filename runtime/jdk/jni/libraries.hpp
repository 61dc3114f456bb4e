#pragma once

// The native libraries that the VM opens itself. The class library opens all others.

#include <string>
#include <string_view>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::jni {

/// The handle of one of the JDK's libraries, such as "zip". Throws std::runtime_error if it cannot be loaded.
void* open_jdk_library(std::string_view name);

/// Opens libjava and `Options::native_libraries`. Throws std::runtime_error if it cannot.
void open_libraries();

/// Calls the `JNI_OnLoad` of each of `Options::native_libraries`, once the class library has booted.
void initialise_preloaded_libraries(Thread& thread);

/// These return null if there is no such symbol.
void* find_in_libjava(const std::string& symbol);
void* find_in_preloaded(const std::string& symbol);

}  // namespace heddle::runtime::jni
