#include "runtime/execution/exceptions.hpp"

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kThrowable = "java/lang/Throwable";
constinit KnownField<Object*> throwable_message{kThrowable, "detailMessage"};
constinit KnownField<Object*> throwable_cause{kThrowable, "cause"};
constinit KnownField<Object*> throwable_backtrace{kThrowable, "backtrace"};
constinit KnownField<int32_t> throwable_depth{kThrowable, "depth"};
constinit KnownMethod throwable_fill_in{kThrowable, "fillInStackTrace", "()Ljava/lang/Throwable;"};

constinit KnownClass stack_overflow_class{"java/lang/StackOverflowError"};
constinit KnownClass out_of_memory_class{"java/lang/OutOfMemoryError"};

/// The error for a full heap, which also lends its message to fresh ones.
HEDDLE_SAVED const Ref* spare_out_of_memory = nullptr;
constexpr std::string_view kHeapSpace = "Java heap space";

/// Throws an error whose constructor is not run, since that would need the stack or heap that has run out.
[[noreturn]] void throw_unconstructed(Thread& thread, KnownClass& type, Handle message, gc::UseReserve use_reserve) {
  if (spare_out_of_memory == nullptr) fatal("the stack or the heap is too small to start the class library");
  const Local error(thread, allocate(thread, type.loaded(), type.loaded().instance_size, 0, use_reserve));
  throwable_message.set(error, message.get());
  fill_in_stack_trace(thread, error, use_reserve);
  throw_object(thread, error.get());
}

}  // namespace

Object* new_throwable(Mutator& self, std::string_view class_name, std::string_view message, Handle cause) {
  auto& thread = static_cast<Thread&>(self);
  take_exception(thread);
  Class& type = load_class(thread, boot_loader(), class_name);
  const Local text(thread, message.data() != nullptr ? new_string(thread, message) : nullptr);
  const Local throwable(thread, new_instance(thread, type));
  Method* constructor = text ? type.declared_method("<init>", "(Ljava/lang/String;)V") : nullptr;
  if (constructor != nullptr) {
    call(thread, *constructor, throwable, text);
  } else {
    constructor = type.declared_method("<init>", "()V");
    if (constructor == nullptr) fatal(fmt::format("{} has no plain constructor", class_name));
    call(thread, *constructor, throwable);
    if (text) throwable_message.set(throwable, text.get());
  }
  if (cause) throwable_cause.set(throwable, cause.get());
  return throwable.get();
}

void throw_new(Mutator& self, std::string_view class_name) {
  throw_object(self, new_throwable(self, class_name, {}, nullptr));
}

void throw_formatted(Mutator& self, std::string_view class_name, fmt::string_view message, fmt::format_args arguments) {
  throw_object(self, new_throwable(self, class_name, fmt::vformat(message, arguments), nullptr));
}

bool pending_is(const Mutator& self, std::string_view class_name) {
  return KnownClass(class_name).is_instance(self.pending_exception.get());
}

Object* repeat_throwable(Mutator& self, Handle original) {
  auto& thread = static_cast<Thread&>(self);
  const Local copy(thread, copy_instance(thread, original));
  // A throwable is its own cause until it is given one.
  if (throwable_cause.get(copy) == original.get()) throwable_cause.set(copy, copy.get());
  return throwable_fill_in.call<Object*>(thread, copy);
}

Object* describe_initialisation_failure(Mutator& self, Handle thrown) {
  auto& thread = static_cast<Thread&>(self);
  Object* message = throwable_message.get(thrown);
  const std::string text =
      fmt::format("Exception {}{}{} [in thread \"{}\"]", external_name(class_of(thrown.get())),
                  message != nullptr ? ": " : "", message != nullptr ? to_modified_utf8(message) : "", thread.name());
  Object* error = new_throwable(thread, "java/lang/ExceptionInInitializerError", text, nullptr);
  throwable_backtrace.set(error, throwable_backtrace.get(thrown));
  throwable_depth.set(error, throwable_depth.get(thrown));
  return error;
}

void throw_stack_overflow(Thread& thread) {
  throw_unconstructed(thread, stack_overflow_class, nullptr, gc::UseReserve::No);
}

void check_native_stack(Mutator& self) {
  if (self.native_stack_low()) throw_stack_overflow(static_cast<Thread&>(self));
}

void throw_out_of_memory(Thread& thread, std::string_view message) {
  Local text(thread);
  if (spare_out_of_memory != nullptr) {
    text.set(message == kHeapSpace ? throwable_message.get(spare_out_of_memory->get()) : new_string(thread, message));
  }
  throw_unconstructed(thread, out_of_memory_class, text, gc::UseReserve::Yes);
}

void throw_spare_out_of_memory(Thread& thread) { throw_object(thread, spare_out_of_memory->get()); }

void throw_null_pointer(Thread& thread) { throw_object(thread, new_null_pointer_exception(thread)); }

Object* new_null_pointer_exception(Thread& thread) {
  return new_throwable(thread, "java/lang/NullPointerException", {}, nullptr);
}

Object* new_division_exception(Thread& thread) {
  return new_throwable(thread, "java/lang/ArithmeticException", "/ by zero", nullptr);
}

Object* new_index_exception(Thread& thread, int32_t index, int32_t length) {
  return new_throwable(thread, "java/lang/ArrayIndexOutOfBoundsException",
                       fmt::format("Index {} out of bounds for length {}", index, length), nullptr);
}

Object* new_cast_exception(Thread& thread, const Class& actual, const Class& wanted) {
  return new_throwable(thread, "java/lang/ClassCastException",
                       fmt::format("class {} cannot be cast to class {} ({})", external_name(actual),
                                   external_name(wanted), describe_origins(actual, wanted)),
                       nullptr);
}

Object* new_array_store_exception(Thread& thread, const Class& value) {
  return new_throwable(thread, "java/lang/ArrayStoreException", external_name(value), nullptr);
}

std::string describe_throwable(Object* throwable) {
  Object* message = throwable_message.get(throwable);
  return external_name(class_of(throwable)) + (message != nullptr ? ": " + to_utf8(message) : "");
}

void prepare_vm_exceptions(Thread& thread) {
  // A class whose initialisation first runs at the end of the stack would fail for good.
  for (const char* name : {"NullPointerException", "ArithmeticException", "ArrayIndexOutOfBoundsException",
                           "ClassCastException", "ArrayStoreException", "IllegalMonitorStateException"}) {
    initialise(thread, load_class(thread, boot_loader(), fmt::format("java/lang/{}", name)));
  }
  stack_overflow_class.get(thread);
  const Local spare(thread, allocate_instance(thread, out_of_memory_class.get(thread)));
  throwable_message.set(spare, new_string(thread, kHeapSpace));
  spare_out_of_memory = boot_loader().add_root(spare.get());
}

}  // namespace heddle::runtime
