// `Method.invoke` and `Constructor.newInstance`, where the library does not use method handles or generated code.

#include <vector>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/members.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kIllegalArgument = "java/lang/IllegalArgumentException";

constinit KnownField<Array*> method_parameter_types{"java/lang/reflect/Method", "parameterTypes"};
constinit KnownField<Array*> constructor_parameter_types{"java/lang/reflect/Constructor", "parameterTypes"};
constinit KnownMethod target_exception{"java/lang/reflect/InvocationTargetException", "<init>",
                                       "(Ljava/lang/Throwable;)V"};

/// Runs `body`, and wraps what it throws in an InvocationTargetException.
template <typename Body>
void run_as_target(Thread& thread, Body&& body) {
  if (attempt(body)) return;
  const Local thrown(thread, take_exception(thread));
  throw_object(thread, target_exception.construct(thread, thrown));
}

/// Checks and unboxes `arguments`, which may be null. Collects only when it throws, so the result holds raw references.
std::vector<Slot> marshal(Thread& thread, const Method& method, Object* receiver, Array* types, Array* arguments) {
  if ((arguments == nullptr ? 0 : arguments->length) != types->length) {
    throw_new(thread, kIllegalArgument, "wrong number of arguments");
  }
  std::vector<Slot> slots;
  slots.reserve(method.argument_slots);
  if (!method.is_static()) slots.push_back(Ref(receiver).bits());
  for (int32_t i = 0; i < types->length; i++) {
    const Class& type = mirrored_class(element_at(types, i));
    Object* argument = element_at(arguments, i);
    if (type.is_primitive()) {
      if (argument == nullptr) throw_new(thread, kIllegalArgument);
      const uint64_t bits = widen_argument(thread, unbox(argument), type.basic_type);
      slots.push_back(static_cast<Slot>(bits));
      if (classfile::slot_count(type.basic_type) == 2) slots.push_back(static_cast<Slot>(bits >> 32));
    } else {
      if (argument != nullptr && !is_instance(argument, type))
        throw_new(thread, kIllegalArgument, "argument type mismatch");
      slots.push_back(Ref(argument).bits());
    }
  }
  return slots;
}

Object* invoke(Thread& thread, Handle reflected, Handle receiver, Handle arguments) {
  Method* method = &reflected_method(reflected.get());
  initialise(thread, *method->holder);
  if (!method->is_static()) {
    if (!is_instance(require_non_null(thread, receiver).get(), *method->holder)) {
      throw_new(thread, kIllegalArgument, "object is not an instance of declaring class");
    }
    if (!is_statically_bound(*method)) {
      run_as_target(thread, [&] { method = &select_method(thread, class_of(receiver.get()), *method); });
    }
  }
  const std::vector<Slot> slots =
      marshal(thread, *method, receiver.get(), method_parameter_types.get(reflected), arguments.array());
  uint64_t result = 0;
  run_as_target(thread, [&] { result = execute(thread, *method, slots); });
  return box(thread, method->result, result);
}

Object* construct(Thread& thread, Handle reflected, Handle arguments) {
  Method& constructor = reflected_method(reflected.get());
  const Local object(thread, new_instance(thread, *constructor.holder));
  const std::vector<Slot> slots =
      marshal(thread, constructor, object.get(), constructor_parameter_types.get(reflected), arguments.array());
  run_as_target(thread, [&] { execute(thread, constructor, slots); });
  return object.get();
}

}  // namespace

void add_invocation_natives() {
  add_natives("jdk/internal/reflect/NativeMethodAccessorImpl", {native<invoke>("invoke0")});
  add_natives("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", {native<invoke>("invoke0")});
  add_natives("jdk/internal/reflect/NativeConstructorAccessorImpl", {native<construct>("newInstance0")});
  add_natives("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
              {native<construct>("newInstance0")});
}

}  // namespace heddle::runtime
