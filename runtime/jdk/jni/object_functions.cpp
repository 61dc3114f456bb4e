// JNI's functions on references, objects, exceptions, monitors and direct buffers.

#include <cstdio>
#include <cstdlib>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/table.hpp"

namespace heddle::runtime::jni {
namespace {

constinit KnownMethod print_stack_trace{"java/lang/Throwable", "printStackTrace", "()V"};
constinit KnownClass virtual_thread{"java/lang/BaseVirtualThread"};
constinit KnownClass direct_buffer{"sun/nio/ch/DirectBuffer"};
constinit KnownMethod new_buffer_17{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};
constinit KnownMethod new_buffer_21{"java/nio/DirectByteBuffer", "<init>", "(JJ)V"};
constinit KnownField<int64_t> buffer_address{"java/nio/Buffer", "address"};
constinit KnownField<int32_t> buffer_capacity{"java/nio/Buffer", "capacity"};

/// HotSpot's limit, which the references here do not need.
constexpr jint kMaxLocalCapacity = 1 << 16;

template <jobjectRefType Kind>
jobject new_global_reference(Env& /*env*/, Handle object) {
  return new_global(object.get(), Kind);
}

void delete_global_reference(Env& /*env*/, jobject reference) { delete_global(reference); }
Object* new_local_reference(Env& /*env*/, Handle object) { return object.get(); }

void delete_local_reference(JNIEnv* jni, jobject reference) noexcept {
  Env& env = *static_cast<Env*>(jni);
  run_in_vm(env, [&] { env.locals.remove(reference); });
}

jobjectRefType reference_type(JNIEnv* jni, jobject reference) noexcept {
  const bool is_stale = kind_of(reference) == JNILocalRefType && !static_cast<Env*>(jni)->locals.contains(reference);
  return is_stale ? JNIInvalidRefType : kind_of(reference);
}

jint ensure_capacity(JNIEnv* /*env*/, jint capacity) noexcept {
  return capacity < 0 || capacity > kMaxLocalCapacity ? JNI_ERR : JNI_OK;
}

jint push_frame(Env& env, jint capacity) {
  const jint status = ensure_capacity(&env, capacity);
  if (status == JNI_OK) env.locals.push_frame();
  return status;
}

Object* pop_frame(Env& env, Handle kept) {
  if (env.locals.depth() > env.fixed_frames) env.locals.pop_to(env.locals.depth() - 1);
  return kept.get();
}

bool is_same_object(Env& /*env*/, Handle first, Handle second) { return first.ref() == second.ref(); }
Object* allocate_object(Env& env, Class& type) { return new_instance(env.thread, type); }
Class* object_class_of(Env& env, Handle object) { return &class_of(require_non_null(env.thread, object).get()); }
bool is_instance_of(Env& /*env*/, Handle object, Class& type) { return !object || is_instance(object.get(), type); }
bool is_virtual_thread(Env& /*env*/, Handle object) { return virtual_thread.is_instance(object.get()); }

// A function that has thrown has done its job, so these two are bound with JNI_OK as their failure.
jint throw_existing(Env& env, Handle throwable) {
  throw_object(env.thread, require_non_null(env.thread, throwable).get());
}

jint throw_with_message(Env& env, Class& type, const char* message) {
  Thread& thread = env.thread;
  const std::string_view descriptor = message == nullptr ? "()V" : "(Ljava/lang/String;)V";
  Method* constructor = type.declared_method("<init>", descriptor);
  if (constructor == nullptr) {
    throw_new(thread, "java/lang/NoSuchMethodError", "{}: method '{}' not found", external_name(type),
              method_name("", "<init>", descriptor));
  }
  const Local throwable(thread, new_instance(thread, type));
  if (message == nullptr) {
    call(thread, *constructor, throwable);
  } else {
    call(thread, *constructor, throwable, new_string(thread, message));
  }
  throw_object(thread, throwable.get());
}

jthrowable pending_exception(JNIEnv* jni) noexcept {
  Env& env = *static_cast<Env*>(jni);
  const InVm in_vm(env);
  return static_cast<jthrowable>(env.locals.add(env.thread.pending_exception.get()));
}

/// Needs no transition: a collection may move the exception, but not make it null.
jboolean has_exception(JNIEnv* jni) noexcept {
  auto& bits = reinterpret_cast<uint32_t&>(static_cast<Env*>(jni)->thread.pending_exception);
  return std::atomic_ref(bits).load(std::memory_order_relaxed) != 0 ? JNI_TRUE : JNI_FALSE;
}

void clear_exception(JNIEnv* jni) noexcept {
  Env& env = *static_cast<Env*>(jni);
  const InVm in_vm(env);
  take_exception(env.thread);
}

void describe_exception(JNIEnv* jni) noexcept {
  Env& env = *static_cast<Env*>(jni);
  const InVm in_vm(env);
  const Local throwable(env.thread, take_exception(env.thread));
  if (!throwable) return;
  fmt::print(stderr, "Exception in thread \"{}\" ", env.thread.name());
  if (!attempt([&] { print_stack_trace.call_virtual(env.thread, throwable); })) take_exception(env.thread);
}

void fatal_error(Env& env, const char* message) {
  fmt::print("FATAL ERROR in native method: {}\n", message);
  for (const Location& location : capture_stack(env.thread)) fmt::print("\tat {}\n", describe(location));
  std::fflush(stdout);
  std::abort();
}

jint monitor_enter(Env& env, Handle object) {
  enter_monitor(env.thread, require_non_null(env.thread, object).get(), LockRecord::kNoFrame);
  return JNI_OK;
}

jint monitor_exit(Env& env, Handle object) {
  if (!exit_monitor(env.thread, require_non_null(env.thread, object).get())) {
    throw_new(env.thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
  }
  return JNI_OK;
}

Object* new_direct_buffer(Env& env, void* memory, jlong capacity) {
  const auto address = reinterpret_cast<int64_t>(memory);
  if (jdk().has_long_buffer_capacity) return new_buffer_21.construct(env.thread, address, capacity);
  return new_buffer_17.construct(env.thread, address, static_cast<int32_t>(capacity));
}

void* direct_buffer_address(Env& /*env*/, Handle buffer) {
  return direct_buffer.is_instance(buffer.get()) ? reinterpret_cast<void*>(buffer_address.get(buffer)) : nullptr;
}

jlong direct_buffer_capacity(Env& /*env*/, Handle buffer) {
  return direct_buffer.is_instance(buffer.get()) ? buffer_capacity.get(buffer) : -1;
}

}  // namespace

void add_object_functions(Table& table) {
  implement<new_global_reference<JNIGlobalRefType>>(table.NewGlobalRef);
  implement<new_global_reference<JNIWeakGlobalRefType>>(table.NewWeakGlobalRef);
  implement<delete_global_reference>(table.DeleteGlobalRef);
  implement<delete_global_reference>(table.DeleteWeakGlobalRef);
  implement<new_local_reference>(table.NewLocalRef);
  table.DeleteLocalRef = delete_local_reference;
  table.GetObjectRefType = reference_type;
  table.EnsureLocalCapacity = ensure_capacity;
  implement<push_frame, JNI_ENOMEM>(table.PushLocalFrame);
  implement<pop_frame>(table.PopLocalFrame);

  implement<is_same_object>(table.IsSameObject);
  implement<allocate_object>(table.AllocObject);
  implement<object_class_of>(table.GetObjectClass);
  implement<is_instance_of>(table.IsInstanceOf);
  implement<is_virtual_thread>(table.at<jboolean(JNIEnv*, jobject)>(Table::kIsVirtualThread));

  implement<throw_existing, JNI_OK>(table.Throw);
  implement<throw_with_message, JNI_OK>(table.ThrowNew);
  table.ExceptionOccurred = pending_exception;
  table.ExceptionCheck = has_exception;
  table.ExceptionClear = clear_exception;
  table.ExceptionDescribe = describe_exception;
  implement<fatal_error>(table.FatalError);

  implement<monitor_enter, JNI_ERR>(table.MonitorEnter);
  implement<monitor_exit, JNI_ERR>(table.MonitorExit);

  implement<new_direct_buffer>(table.NewDirectByteBuffer);
  implement<direct_buffer_address>(table.GetDirectBufferAddress);
  implement<direct_buffer_capacity>(table.GetDirectBufferCapacity);
}

}  // namespace heddle::runtime::jni
