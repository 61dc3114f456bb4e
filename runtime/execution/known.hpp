#pragma once

// Classes, fields and methods of the boot loader that C++ code uses by name. Declare each as a `constinit` variable
// beside the code that needs it; it resolves on first use. A name that the JDK lacks is fatal.

#include <atomic>
#include <string_view>

#include "gc/barrier.hpp"
#include "runtime/execution/calls.hpp"

namespace heddle::runtime {

class KnownClass {
 public:
  constexpr explicit KnownClass(std::string_view name) : name_(name) {}

  /// Loaded and initialised.
  Class& get(Thread& thread) {
    Class* known = initialised_.load(std::memory_order_acquire);
    return known != nullptr ? *known : resolve(thread);
  }

  /// For a class that is loaded already, in whatever state. Does not collect.
  Class& loaded();

  /// False for null. Does not load the class, and so does not collect.
  bool is_instance(const Object* object);

 private:
  Class& resolve(Thread& thread);
  Class* find();

  std::string_view name_;
  std::atomic<Class*> initialised_ = nullptr;
  std::atomic<Class*> loaded_ = nullptr;
};

/// The offset of a field in a class that is already loaded. Does not collect.
class KnownOffset {
 public:
  constexpr KnownOffset(std::string_view class_name, std::string_view name) : class_name_(class_name), name_(name) {}

  uint32_t offset() {
    const uint32_t known = offset_.load(std::memory_order_relaxed);
    return known != 0 ? known : resolve();
  }

  /// Whether this JDK's class has the field.
  bool exists() const;

 private:
  uint32_t resolve();

  std::string_view class_name_;
  std::string_view name_;
  std::atomic<uint32_t> offset_ = 0;
};

/// `T` is a primitive of the field's width, `Object*` or `Array*`. For a static field, pass the class's mirror.
template <typename T>
class KnownField : public KnownOffset {
 public:
  using KnownOffset::KnownOffset;

  T get(Object* object) {
    if constexpr (std::is_pointer_v<T>) {
      return from_bits<T>(__atomic_load_n(&object->field<uint32_t>(offset()), __ATOMIC_ACQUIRE));
    } else {
      return std::atomic_ref(object->field<T>(offset())).load(std::memory_order_acquire);
    }
  }

  /// `value` must not be an expression that collects.
  void set(Object* object, T value) {
    if constexpr (std::is_pointer_v<T>) {
      gc::write_ref(object, &object->field<Ref>(offset()), Ref(value));
    } else {
      std::atomic_ref(object->field<T>(offset())).store(value, std::memory_order_release);
    }
  }

  T get(Handle object) { return get(object.get()); }
  /// Here `value` may be an expression that collects.
  void set(Handle object, T value) { set(object.get(), value); }
};

class KnownMethod {
 public:
  /// The descriptor may be left out if the name is not overloaded.
  constexpr KnownMethod(std::string_view class_name, std::string_view name, std::string_view descriptor = {})
      : holder_(class_name), name_(name), descriptor_(descriptor) {}

  /// Initialises the class.
  Method& get(Thread& thread) {
    Method* known = method_.load(std::memory_order_acquire);
    return known != nullptr ? *known : resolve(thread);
  }

  /// Calls exactly this method. Resolving it may collect, so references come as handles.
  template <typename Result = void, typename... Arguments>
  Result call(Thread& thread, const Arguments&... arguments) {
    static_assert((!std::is_pointer_v<Arguments> && ...), "pass a Handle");
    return runtime::call<Result>(thread, get(thread), arguments...);
  }

  /// Calls the method that `receiver`, not null, selects.
  template <typename Result = void, typename... Arguments>
  Result call_virtual(Thread& thread, Handle receiver, const Arguments&... arguments) {
    static_assert((!std::is_pointer_v<Arguments> && ...), "pass a Handle");
    return runtime::call<Result>(thread, select(thread, receiver), receiver, arguments...);
  }

  /// Allocates an instance and runs this constructor on it.
  template <typename... Arguments>
  Object* construct(Thread& thread, const Arguments&... arguments) {
    const Local object(thread, allocate_holder(thread));
    call(thread, object, arguments...);
    return object.get();
  }

 private:
  Method& resolve(Thread& thread);
  Method& select(Thread& thread, Handle receiver);
  Object* allocate_holder(Thread& thread);

  KnownClass holder_;
  std::string_view name_;
  std::string_view descriptor_;
  std::atomic<Method*> method_ = nullptr;
};

inline constinit KnownClass object_class{"java/lang/Object"};
inline constinit KnownClass class_class{"java/lang/Class"};
inline constinit KnownClass string_class{"java/lang/String"};

}  // namespace heddle::runtime
