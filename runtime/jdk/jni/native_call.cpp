// Calls from Java into JNI functions.

#include <alloca.h>

#include <system_error>

#include "runtime/execution/calls.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/jni/env.hpp"
#include "threading/native.hpp"

namespace heddle::runtime {
namespace jni {
namespace {

uint64_t result_bits(const Env& env, BasicType type, jvalue result) {
  switch (type) {
    case BasicType::Void: return 0;
    case BasicType::Object: return env.from_jni(result.l);
    case BasicType::Boolean: return result.z != 0 ? 1 : 0;
    case BasicType::Long:
    case BasicType::Double: return to_bits(result.j);
    default: return to_bits(result.i);  // libffi has extended it.
  }
}

uint64_t call_function(Thread& thread, const Method& method, Binding& binding, const Slot* arguments) {
  if (thread.native_stack_low()) throw_stack_overflow(thread);
  Env& env = Env::of(thread);
  NativeFrame frame(env);
  const unsigned count = binding.signature.nargs;
  auto* values = static_cast<jvalue*>(alloca(count * sizeof(jvalue)));
  auto* addresses = static_cast<void**>(alloca(count * sizeof(void*)));
  for (unsigned i = 0; i < count; i++) addresses[i] = &values[i];

  JNIEnv* jni = &env;
  addresses[0] = &jni;
  jvalue* next = values + 1;
  next++->l = env.locals.add(method.is_static() ? method.holder->mirror().get() : read_slots<Object*>(arguments++));
  for (const BasicType type : binding.parameters) {
    if (type == BasicType::Object) {
      next++->l = env.locals.add(read_slots<Object*>(arguments));
    } else {
      next++->j = classfile::slot_count(type) == 2 ? read_slots<jlong>(arguments) : *arguments;
    }
    arguments += classfile::slot_count(type);
  }

  jvalue result{};
  frame.run([&] { ffi_call(&binding.signature, FFI_FN(binding.function), &result, addresses); });
  return result_bits(env, method.result, result);
}

}  // namespace

void run_bound(Thread& thread, threading::FunctionRef body) {
  try {
    return threading::call_bound(thread, body);
  } catch (const std::system_error&) {  // Reported below, since a fiber must not switch inside a catch block.
  }
  throw_out_of_memory(thread, "unable to create native thread");
}

uint64_t call_method_bound(Thread& thread, Slot* arguments) {
  Method& method = thread.frame->method();
  Binding& binding = binding_of(thread, method);
  uint64_t result = 0;
  run_bound(thread, [&] { result = call_function(thread, method, binding, arguments); });
  return result;
}

}  // namespace jni

uint64_t call_jni_method(Thread& thread, Slot* arguments) {
  Method& method = thread.frame->method();
  jni::Binding& binding = jni::binding_of(thread, method);
  return binding.is_foreign ? jni::call_method_bound(thread, arguments)
                            : jni::call_function(thread, method, binding, arguments);
}

}  // namespace heddle::runtime
