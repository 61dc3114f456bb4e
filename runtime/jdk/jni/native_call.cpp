// Calls from Java into JNI functions.

#include <alloca.h>

#include <array>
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
    case BasicType::Byte: return to_bits(jint{result.b});
    case BasicType::Char: return to_bits(jint{result.c});
    case BasicType::Short: return to_bits(jint{result.s});
    default: return to_bits(result.i);
  }
}

bool is_real(BasicType type) { return type == BasicType::Float || type == BasicType::Double; }

/// The arguments of a function that takes none on the stack. The calling convention fills the two kinds of register
/// independently, and a function ignores those that it does not use. So one prototype calls them all, in a fraction
/// of the time that libffi takes to sort the arguments.
class Registers {
 public:
  /// Returns false if there is no room.
  bool add(BasicType type, jvalue value) {
    if (is_real(type) ? real_count_ == reals_.size() : word_count_ == words_.size()) return false;
    is_real(type) ? void(reals_[real_count_++] = value.d) : void(words_[word_count_++] = value.j);
    return true;
  }

  jvalue call(void* function, JNIEnv* env, BasicType result) const {
    struct Results {
      jlong word;
      double real;
    };
    using Function = Results(JNIEnv*, jlong, jlong, jlong, jlong, jlong, double, double, double, double);
    const Results results = reinterpret_cast<Function*>(function)(
        env, words_[0], words_[1], words_[2], words_[3], words_[4], reals_[0], reals_[1], reals_[2], reals_[3]);
    return is_real(result) ? jvalue{.d = results.real} : jvalue{.j = results.word};
  }

 private:
  std::array<jlong, 5> words_{};
  std::array<double, 4> reals_{};
  size_t word_count_ = 0;
  size_t real_count_ = 0;
};

/// `values` has room for the JNIEnv at its start.
jvalue call_through_libffi(Binding& binding, JNIEnv* env, jvalue* values) {
  const unsigned count = binding.signature.nargs;
  auto* addresses = static_cast<void**>(alloca(count * sizeof(void*)));
  addresses[0] = &env;
  for (unsigned i = 1; i < count; i++) addresses[i] = &values[i];
  jvalue result{};
  ffi_call(&binding.signature, FFI_FN(binding.function), &result, addresses);
  return result;
}

uint64_t call_function(Thread& thread, const Method& method, Binding& binding, const Slot* arguments) {
  if (thread.native_stack_low()) throw_stack_overflow(thread);
  Env& env = Env::of(thread);
  NativeFrame frame(env);
  auto* values = static_cast<jvalue*>(alloca(binding.signature.nargs * sizeof(jvalue)));
  jvalue* next = values + 1;
  next->l = env.locals.add(method.is_static() ? method.holder->mirror().get() : read_slots<Object*>(arguments++));
  Registers registers;
  bool fits = registers.add(BasicType::Object, *next++);
  for (const BasicType type : binding.parameters) {
    if (type == BasicType::Object) {
      next->l = env.locals.add(read_slots<Object*>(arguments));
    } else {
      next->j = classfile::slot_count(type) == 2 ? read_slots<jlong>(arguments) : *arguments;
    }
    fits &= registers.add(type, *next++);
    arguments += classfile::slot_count(type);
  }

  jvalue result{};
  frame.run([&] {
    result = fits ? registers.call(binding.function, &env, method.result) : call_through_libffi(binding, &env, values);
  });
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
