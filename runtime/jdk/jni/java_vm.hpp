#pragma once

// JNI's invocation interface, less the parsing of options.

#include <jni.h>

#include <functional>

#include "runtime/jdk/vm.hpp"

namespace heddle::runtime::jni {

/// The process's one JavaVM, whether or not it has been created.
JavaVM* java_vm();

/// Whether a VM has been created, and not destroyed.
bool is_running();

/// Whether it is no hang if every thread is blocked, because the host may yet call in or is done with the VM.
bool may_idle();

/// Whether a library or an embedder may ask for this JNI version.
bool is_supported_version(jint version);

/// The latest JNI version of the JDK in use.
jint latest_version();

/// Creates and boots the VM with the calling OS thread as the thread "main". Throws as `create_vm` does.
JNIEnv* create_java_vm(const Options& options, std::function<void(const Statistics&)> at_exit);

}  // namespace heddle::runtime::jni
