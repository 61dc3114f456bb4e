#pragma once

// Which C function implements a native method.

#include <ffi.h>

#include <span>

#include "runtime/execution/thread.hpp"
#include "threading/function_ref.hpp"

namespace heddle::runtime::jni {

/// What `Method::jni_binding` points to. It lives in the holder's arena, and never changes.
struct Binding {
  void* function;
  /// The function is not the JDK's own, so it may block or keep thread-local state.
  bool is_foreign;
  std::span<const BasicType> parameters;
  ffi_cif signature;
};

/// Makes `function` the implementation of a native method; null unbinds it. Does not collect.
void bind(Method& method, void* function);

/// Unbinds a method that nobody is calling, and wipes the addresses that its binding holds.
void erase_binding(Method& method);

/// Searches the libraries on first use. Throws UnsatisfiedLinkError if none has the method.
Binding& binding_of(Thread& thread, Method& method);

/// `call_jni_method` for a function that may block for long. The thread keeps an OS thread of its own from then on.
uint64_t call_method_bound(Thread& thread, Slot* arguments);

/// Runs `body` on the stack of an OS thread that `thread` keeps from now on.
void run_bound(Thread& thread, threading::FunctionRef body);

/// foreign_linker.cpp
void add_foreign_linker_natives();

}  // namespace heddle::runtime::jni
