// JNI's functions that call methods and access fields, for each type of value.

#include <array>
#include <atomic>
#include <cstdarg>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/calls.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/jni/table.hpp"

namespace heddle::runtime::jni {
namespace {

/// JVMS 4.3.3.
constexpr size_t kMaxArgumentSlots = 255;

/// The arguments of a call, from either of the forms that JNI has.
struct Arguments {
  const jvalue* array = nullptr;
  va_list* list = nullptr;

  uint64_t next(const Env& env, BasicType type) {
    const jvalue value = list == nullptr ? *array++ : next_variadic(type);
    switch (type) {
      case BasicType::Object: return env.from_jni(value.l);
      case BasicType::Boolean: return value.z != 0 ? 1 : 0;
      case BasicType::Long:
      case BasicType::Double: return to_bits(value.j);
      default: return narrow(type, to_bits(value.i));
    }
  }

  jvalue next_variadic(BasicType type) const {
    switch (type) {
      case BasicType::Object: return {.l = va_arg(*list, jobject)};
      case BasicType::Long: return {.j = va_arg(*list, jlong)};
      case BasicType::Float: return {.f = static_cast<jfloat>(va_arg(*list, jdouble))};
      case BasicType::Double: return {.d = va_arg(*list, jdouble)};
      default: return {.i = va_arg(*list, jint)};
    }
  }
};

uint64_t invoke(Env& env, Method& method, Handle receiver, Arguments arguments) {
  std::array<Slot, kMaxArgumentSlots + 1> slots;
  size_t used = 0;
  if (!method.is_static()) slots[used++] = require_non_null(env.thread, receiver).ref().bits();
  if (method.is_abstract()) throw_new(env.thread, "java/lang/AbstractMethodError", "{}", method_name(method));
  for (const std::string_view parameter : classfile::parameters(method.descriptor)) {
    const BasicType type = value_type(parameter);
    write_slots(&slots[used], arguments.next(env, type));
    used += classfile::slot_count(type);
  }
  return execute(env.thread, method, {slots.data(), used});
}

/// A way to call a method. Its target is an object or a class.
using Dispatch = uint64_t (*)(Env& env, Handle target, Method& method, Arguments arguments);

uint64_t call_exactly(Env& env, Handle target, Method& method, Arguments arguments) {
  return invoke(env, method, target, arguments);
}

uint64_t call_virtual(Env& env, Handle receiver, Method& method, Arguments arguments) {
  Class& type = class_of(require_non_null(env.thread, receiver).get());
  return invoke(env, is_statically_bound(method) ? method : select_method(env.thread, type, method), receiver,
                arguments);
}

uint64_t construct(Env& env, Handle mirror, Method& constructor, Arguments arguments) {
  const Local object(env.thread, new_instance(env.thread, mirrored_class(require_non_null(env.thread, mirror).get())));
  invoke(env, constructor, object, arguments);
  return to_bits<Handle>(object);
}

/// The three C functions for one way to call and one result. `Unused` is the class of a non-virtual call.
template <Dispatch Call, typename Result, typename Target, typename... Unused>
struct CallForms {
  static Result run(JNIEnv* jni, Target target, jmethodID method, Arguments arguments) noexcept {
    Env& env = *static_cast<Env*>(jni);
    std::conditional_t<std::is_void_v<Result>, jint, Result> result{};
    run_in_vm(env, [&] {
      const Local held(env.thread, env.resolve(target));
      result = env.to_jni<decltype(result)>(Call(env, held, *reinterpret_cast<Method*>(method), arguments));
    });
    return static_cast<Result>(result);
  }

  struct List {
    ~List() { va_end(list); }
    va_list list;
  };

  static Result variadic(JNIEnv* jni, Target target, Unused... /*unused*/, jmethodID method, ...) noexcept {
    List own;
    va_start(own.list, method);
    return run(jni, target, method, {.list = &own.list});
  }

  static Result with_list(JNIEnv* jni, Target target, Unused... /*unused*/, jmethodID method, va_list list) noexcept {
    List own;
    va_copy(own.list, list);
    return run(jni, target, method, {.list = &own.list});
  }

  static Result with_array(JNIEnv* jni, Target target, Unused... /*unused*/, jmethodID method,
                           const jvalue* array) noexcept {
    return run(jni, target, method, {.array = array});
  }

  /// The three stand together in the table, from `first` on.
  static void add(Result (*&first)(JNIEnv*, Target, Unused..., jmethodID, ...)) {
    first = variadic;
    reinterpret_cast<decltype(&with_list)*>(&first)[1] = with_list;
    reinterpret_cast<decltype(&with_array)*>(&first)[2] = with_array;
  }
};

template <typename Result>
void add_calls(Result (*&on_receiver)(JNIEnv*, jobject, jmethodID, ...), auto& non_virtual, auto& on_class) {
  CallForms<call_virtual, Result, jobject>::add(on_receiver);
  CallForms<call_exactly, Result, jobject, jclass>::add(non_virtual);
  CallForms<call_exactly, Result, jclass>::add(on_class);
}

Object* storage_of(Env& env, Handle target, const Field& field) {
  return field.is_static() ? field.holder->mirror().get() : require_non_null(env.thread, target).get();
}

template <typename T>
T get_field(Env& env, Handle target, Field& field) {
  return env.to_jni<T>(read_value(storage_of(env, target, field), field.offset, field.type()));
}

template <typename T>
void set_field(Env& env, Handle target, Field& field, T value) {
  const uint64_t bits = env.from_jni(value);
  write_value(storage_of(env, target, field), field.offset, field.type(),
              std::is_same_v<T, jboolean> ? bits & 1 : bits);
  if (field.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

template <typename T>
void add_fields(T (*&get)(JNIEnv*, jobject, jfieldID), auto& set, auto& get_static, auto& set_static) {
  implement<get_field<T>>(get);
  implement<set_field<T>>(set);
  implement<get_field<T>>(get_static);
  implement<set_field<T>>(set_static);
}

}  // namespace

void add_member_functions(Table& table) {
  CallForms<construct, jobject, jclass>::add(table.NewObject);
  add_calls(table.CallVoidMethod, table.CallNonvirtualVoidMethod, table.CallStaticVoidMethod);
  add_calls(table.CallObjectMethod, table.CallNonvirtualObjectMethod, table.CallStaticObjectMethod);
  add_calls(table.CallBooleanMethod, table.CallNonvirtualBooleanMethod, table.CallStaticBooleanMethod);
  add_calls(table.CallByteMethod, table.CallNonvirtualByteMethod, table.CallStaticByteMethod);
  add_calls(table.CallCharMethod, table.CallNonvirtualCharMethod, table.CallStaticCharMethod);
  add_calls(table.CallShortMethod, table.CallNonvirtualShortMethod, table.CallStaticShortMethod);
  add_calls(table.CallIntMethod, table.CallNonvirtualIntMethod, table.CallStaticIntMethod);
  add_calls(table.CallLongMethod, table.CallNonvirtualLongMethod, table.CallStaticLongMethod);
  add_calls(table.CallFloatMethod, table.CallNonvirtualFloatMethod, table.CallStaticFloatMethod);
  add_calls(table.CallDoubleMethod, table.CallNonvirtualDoubleMethod, table.CallStaticDoubleMethod);

  add_fields(table.GetObjectField, table.SetObjectField, table.GetStaticObjectField, table.SetStaticObjectField);
  add_fields(table.GetBooleanField, table.SetBooleanField, table.GetStaticBooleanField, table.SetStaticBooleanField);
  add_fields(table.GetByteField, table.SetByteField, table.GetStaticByteField, table.SetStaticByteField);
  add_fields(table.GetCharField, table.SetCharField, table.GetStaticCharField, table.SetStaticCharField);
  add_fields(table.GetShortField, table.SetShortField, table.GetStaticShortField, table.SetStaticShortField);
  add_fields(table.GetIntField, table.SetIntField, table.GetStaticIntField, table.SetStaticIntField);
  add_fields(table.GetLongField, table.SetLongField, table.GetStaticLongField, table.SetStaticLongField);
  add_fields(table.GetFloatField, table.SetFloatField, table.GetStaticFloatField, table.SetStaticFloatField);
  add_fields(table.GetDoubleField, table.SetDoubleField, table.GetStaticDoubleField, table.SetStaticDoubleField);
}

}  // namespace heddle::runtime::jni
