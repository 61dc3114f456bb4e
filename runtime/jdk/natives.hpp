#pragma once

// The methods of the library that the VM implements in C++: natives, and a few replacements of Java code. They win over
// bytecode, over the JDK's own libraries and over RegisterNatives, and cost no JNI transition.
//
// An implementation is a function, or a lambda with no captures, whose parameters are an optional `Thread&` and then
// the method's own, the receiver first:
//
//     bool, int8_t, char16_t, int16_t, int32_t, int64_t, float, double     a primitive
//     Handle                 a reference
//     Object*, Array*        a reference, stale after anything that collects
//     Class&                 a java.lang.Class; null is a NullPointerException
//     Class*                 a java.lang.Class or null
//
// It returns void, a primitive, `Object*`, `Array*` or `Class*`.

#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/values.hpp"

namespace heddle::runtime {

/// Binds the methods of its name whose arguments take as many slots as the implementation's do. That tells most
/// overloads apart, and most of the signatures that differ between JDKs. One that matches no method is unused.
struct Native {
  /// "name", or "name(descriptor)" where the slots do not decide. It may be any prefix of the descriptor.
  std::string_view signature;
  NativeEntry entry;
  unsigned argument_slots;
  bool is_leaf;
};

/// Adds to the table, before the class is linked.
void add_natives(std::string_view class_name, std::vector<Native> natives);

namespace adapt {

template <typename T>
inline constexpr unsigned kSlots = std::is_same_v<T, Thread&> ? 0 : kSlotsOf<T>;

template <typename T>
T argument(Thread& thread, Slot* slot) {
  if constexpr (std::is_same_v<T, Thread&>) {
    return thread;
  } else if constexpr (std::is_same_v<T, Handle>) {
    return Handle(reinterpret_cast<Ref*>(slot));
  } else if constexpr (std::is_same_v<T, Class&>) {
    if (*slot == 0) throw_null_pointer(thread);
    return mirrored_class(read_slots<Object*>(slot));
  } else if constexpr (std::is_same_v<T, Class*>) {
    return *slot == 0 ? nullptr : &mirrored_class(read_slots<Object*>(slot));
  } else {
    return read_slots<T>(slot);
  }
}

template <auto Function, typename Signature>
struct Adapter;

template <auto Function, typename Result, typename... Parameters>
struct Adapter<Function, Result (*)(Parameters...)> {
  static constexpr unsigned kArgumentSlots = (kSlots<Parameters> + ... + 0);

  static uint64_t entry(Thread& thread, Slot* arguments) {
    return apply(thread, arguments, std::index_sequence_for<Parameters...>());
  }

 private:
  static constexpr unsigned slot_of(size_t parameter) {
    constexpr unsigned kEach[] = {kSlots<Parameters>..., 0};
    unsigned slot = 0;
    for (size_t i = 0; i < parameter; i++) slot += kEach[i];
    return slot;
  }

  template <size_t... Index>
  static uint64_t apply([[maybe_unused]] Thread& thread, [[maybe_unused]] Slot* arguments,
                        std::index_sequence<Index...> /*indices*/) {
    const auto run = [&] { return Function(argument<Parameters>(thread, arguments + slot_of(Index))...); };
    if constexpr (std::is_void_v<Result>) {
      run();
      return 0;
    } else if constexpr (std::is_same_v<Result, Class*>) {
      const Class* type = run();
      return type == nullptr ? 0 : to_bits(type->mirror());
    } else {
      return to_bits(run());
    }
  }
};

}  // namespace adapt

/// `native<implementation>("name")`. The method gets a frame, in which its arguments are roots.
template <auto Function>
Native native(std::string_view signature) {
  using Adapter = adapt::Adapter<Function, decltype(+Function)>;
  return {signature, Adapter::entry, Adapter::kArgumentSlots, false};
}

/// The same for an implementation that neither throws, allocates, blocks nor looks at the stack. It gets no frame.
template <auto Function>
Native leaf(std::string_view signature) {
  Native result = native<Function>(signature);
  result.is_leaf = true;
  return result;
}

/// For a static method with no arguments that has nothing to do in this VM, such as `registerNatives`.
inline Native nothing(std::string_view signature) {
  return {signature, [](Thread& /*thread*/, Slot* /*arguments*/) { return uint64_t{0}; }, 0, true};
}

/// Fills the table.
void add_all_natives();

// Each of these stands in the file of that name under natives/.
void add_object_natives();
void add_system_natives();
void add_thread_natives();
void add_thread_group_natives();
void add_throwable_natives();
void add_reference_natives();
void add_signal_natives();
void add_unsafe_natives();
void add_scoped_memory_natives();
void add_intrinsic_natives();
void add_cryptography_natives();
/// For a seeded run only, and last, since they replace others.
void add_seeded_natives();
/// reflection/natives.cpp: classes, members, method handles, arrays, loaders, modules and stack walks.
void add_reflection_natives();
/// management/natives.cpp: the beans of java.lang.management.
void add_management_natives();
/// jni/natives.cpp
void add_jni_natives();

}  // namespace heddle::runtime
