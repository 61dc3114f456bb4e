// Calls from Java into JNI functions.

#include <alloca.h>

#include "runtime/execution/calls.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/jni/env.hpp"
#include "threading/native.hpp"

namespace heddle::runtime {
namespace jni {
namespace {

/// Holds the local references of one native method.
class NativeFrame {
 public:
  explicit NativeFrame(Env& env) : env_(env), depth_(env.locals.depth()), outer_fixed_frames_(env.fixed_frames) {
    env_.locals.push_frame();
    env_.fixed_frames = depth_ + 1;
  }
  NativeFrame(const NativeFrame&) = delete;
  ~NativeFrame() {
    env_.locals.pop_to(depth_);
    env_.fixed_frames = outer_fixed_frames_;
  }

 private:
  Env& env_;
  size_t depth_;
  size_t outer_fixed_frames_;
};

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
  Env& env = Env::of(thread);
  const NativeFrame frame(env);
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
  {
    const threading::Pinned pinned(thread);
    env.enter_native();
    ffi_call(&binding.signature, FFI_FN(binding.function), &result, addresses);
    env.leave_native();
  }
  env.critical_sections = 0;
  if (thread.pending_exception) throw JavaException{};
  return result_bits(env, method.result, result);
}

}  // namespace
}  // namespace jni

uint64_t call_jni_method(Thread& thread, Slot* arguments) {
  Method& method = thread.frame->method();
  jni::Binding& binding = jni::binding_of(thread, method);
  if (thread.native_stack_low()) throw_stack_overflow(thread);
  if (!binding.is_foreign) return jni::call_function(thread, method, binding, arguments);
  uint64_t result = 0;
  threading::call_bound(thread, [&] { result = jni::call_function(thread, method, binding, arguments); });
  return result;
}

}  // namespace heddle::runtime
