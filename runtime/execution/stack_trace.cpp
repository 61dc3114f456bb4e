#include "runtime/execution/stack_trace.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "threading/safepoint.hpp"

// A backtrace is an int[]: whether the top frame was hidden, then the Locations. If any of their classes can be
// unloaded, it is an Object[] of that array and the tokens of their units.

namespace heddle::runtime {
namespace {

constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};
constinit KnownField<int32_t> throwable_depth{"java/lang/Throwable", "depth"};
constinit KnownField<Object*> loader_name{"java/lang/ClassLoader", "name"};

constexpr std::string_view kElement = "java/lang/StackTraceElement";
constinit KnownClass element_class{kElement};
constinit KnownField<Object*> element_mirror{kElement, "declaringClassObject"};
constinit KnownField<Object*> element_loader{kElement, "classLoaderName"};
constinit KnownField<Object*> element_module{kElement, "moduleName"};
constinit KnownField<Object*> element_version{kElement, "moduleVersion"};
constinit KnownField<Object*> element_holder{kElement, "declaringClass"};
constinit KnownField<Object*> element_method{kElement, "methodName"};
constinit KnownField<Object*> element_file{kElement, "fileName"};
constinit KnownField<int32_t> element_line{kElement, "lineNumber"};

std::vector<Location> capture(const Activation& frames, size_t limit) {
  std::vector<Location> stack;
  stack.reserve(std::min<size_t>(limit, 32));
  for (const Activation& frame : frames) {
    if (stack.size() == limit) break;
    if (!frame.method().is_hidden) stack.push_back(location_of(frame));
  }
  return stack;
}

void add_collectable_units(std::span<const Location> stack, std::vector<Unit*>& units) {
  for (const Location& location : stack) {
    const Class& holder = *location.method().holder;
    if (holder.owner != nullptr && (units.empty() || units.back() != holder.unit)) units.push_back(holder.unit);
  }
}

Array* places_of(Object* backtrace) {
  auto* array = static_cast<Array*>(backtrace);
  return array->shape().kind == gc::ShapeKind::ReferenceArray ? static_cast<Array*>(element_at(array, 0)) : array;
}

}  // namespace

int32_t Location::line() const {
  if (method().is_native()) return -2;
  return method().is_abstract() ? -1 : line_of(method().code(), bci);
}

std::vector<Location> capture_stack(const Thread& thread, size_t limit) { return capture(thread.frames(), limit); }

std::string describe(const Location& location) {
  const Method& method = location.method();
  std::string place(method.is_native() ? "Native Method"
                                       : source_file(*method.holder->file).value_or("Unknown Source"));
  if (location.line() >= 0) place += fmt::format(":{}", location.line());
  return fmt::format("{}.{}({})", external_name(*method.holder), method.name, place);
}

void fill_in_stack_trace(Thread& thread, Handle throwable, gc::UseReserve use_reserve) {
  Activation frames = thread.frames();
  for (const std::string_view skipped : {"fillInStackTrace", "<init>"}) {
    while (frames && frames.method().name == skipped && is_instance(throwable.get(), *frames.method().holder)) {
      ++frames;
    }
  }
  const std::vector<Location> stack = capture(frames, kMaxStackTraceDepth);
  const auto new_array_in_reserve = [&](Class& component, size_t count) {
    const Class& type = array_of(thread, component);
    const auto length = static_cast<int32_t>(count);
    return allocate(thread, type, gc::array_size(type, length), length, use_reserve);
  };

  Local backtrace(thread, new_array_in_reserve(primitive_class(BasicType::Int), 1 + 2 * stack.size()));
  auto* words = backtrace.array()->data<uint32_t>();
  words[0] = frames && frames.method().is_hidden;
  std::copy(stack.begin(), stack.end(), reinterpret_cast<Location*>(words + 1));

  std::vector<Unit*> units;
  add_collectable_units(stack, units);
  if (!units.empty()) {
    const Local holder(thread, new_array_in_reserve(object_class.loaded(), 1 + units.size()));
    set_element(holder, 0, backtrace.get());
    for (int32_t i = 1; Unit * unit : units) set_element(holder, i++, unit->token());
    backtrace.set(holder.get());
  }
  throwable_backtrace.set(throwable, backtrace.get());
  throwable_depth.set(throwable, static_cast<int32_t>(stack.size()));
}

std::vector<Location> read_backtrace(Object* backtrace) {
  Array* places = places_of(backtrace);
  const auto* first = reinterpret_cast<Location*>(places->data<uint32_t>() + 1);
  return {first, first + places->length / 2};
}

bool top_frame_was_hidden(Object* backtrace) { return places_of(backtrace)->data<uint32_t>()[0] != 0; }

void fill_stack_trace_element(Thread& thread, Handle element, const Location& location) {
  const Method& method = location.method();
  const Class& holder = *method.holder;
  const Module& module = *holder.package->module;
  const auto set_text = [&](KnownField<Object*>& field, std::string_view text) {
    if (!text.empty()) field.set(element, intern(thread, text));
  };
  element_mirror.set(element, holder.mirror().get());
  if (!holder.loader->is_boot()) element_loader.set(element, loader_name.get(holder.loader->object()));
  set_text(element_module, module.name);
  set_text(element_version, module.version);
  set_text(element_holder, external_name(holder));
  set_text(element_method, method.name);
  set_text(element_file, source_file(*holder.file).value_or(""));
  element_line.set(element, location.line());
}

Array* new_stack_trace(Thread& thread, std::span<const Location> stack) {
  Class& type = element_class.get(thread);
  return make_array(thread, type, stack.size(), [&](size_t i) {
    const Local element(thread, allocate_instance(thread, type));
    fill_stack_trace_element(thread, element, stack[i]);
    return element.get();
  });
}

Array* dump_stack_traces(Thread& thread, Handle thread_objects, size_t limit) {
  std::vector<std::optional<std::vector<Location>>> stacks(thread_objects.array()->length);
  const size_t inspected_before = thread.inspected().size();
  threading::stop_the_world(thread, threading::Cause::StackTrace, [&] {
    for (int32_t i = 0; auto& stack : stacks) {
      Object* object = element_at(thread_objects.array(), i++);
      const Thread* target = object != nullptr ? thread_of(object) : nullptr;
      if (target != nullptr) add_collectable_units(stack.emplace(capture_stack(*target, limit)), thread.inspected());
    }
  });
  Array* traces = make_array(thread, array_of(thread, element_class.get(thread)), stacks.size(),
                             [&](size_t i) { return stacks[i] ? new_stack_trace(thread, *stacks[i]) : nullptr; });
  thread.inspected().resize(inspected_before);
  return traces;
}

}  // namespace heddle::runtime
