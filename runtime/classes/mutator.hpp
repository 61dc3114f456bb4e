#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "gc/object.hpp"
#include "runtime/classes/metadata.hpp"
#include "threading/fiber.hpp"

namespace heddle::runtime {

using gc::Array;
using gc::Object;
using gc::Ref;

struct Class;
class Local;
struct Definition;

/// A fiber that may touch the heap: the part of a Java thread that loading and linking need.
///
/// Any function that takes a Mutator or a Thread may collect, switch fibers and throw `JavaException`, unless it says
/// otherwise. Only references behind a `Handle` survive such a call.
class Mutator : public threading::Fiber {
 public:
  Ref pending_exception;
  /// The innermost `Local`. It points into the fiber's stack, so others follow it through `view`.
  Local* locals = nullptr;
  /// The innermost class whose supertypes this fiber is loading.
  const Definition* defining = nullptr;
  /// The class whose initialisation by another thread this one waits for.
  LowPointer<const Class> awaited_class;
};

/// Names a root, so it follows its object through a collection. It does not own the root.
class Handle {
 public:
  /// A handle to null.
  Handle(std::nullptr_t = nullptr) : root_(&kNull) {}  // NOLINT(google-explicit-constructor)
  explicit Handle(const Ref* root) : root_(root) {}

  Ref ref() const { return *root_; }
  Object* get() const { return root_->get(); }
  Object* operator->() const { return get(); }
  Array* array() const { return static_cast<Array*>(get()); }
  explicit operator bool() const { return static_cast<bool>(*root_); }

 private:
  static constexpr Ref kNull{};
  const Ref* root_;
};

/// A root for the length of a C++ scope. It must live on the fiber's stack.
class Local : public Handle {
 public:
  explicit Local(Mutator& owner, Object* object = nullptr)
      : Handle(&value_), value_(object), owner_(owner), outer_(std::exchange(owner.locals, this)) {}
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() { owner_.locals = outer_; }

  void set(Object* object) { value_ = Ref(object); }
  Ref& root() { return value_; }
  Local* outer() const { return outer_; }

 private:
  Ref value_;
  Mutator& owner_;
  Local* outer_;
};

/// Unwinds C++ frames for the throwable in `Mutator::pending_exception`. Catch it only with `attempt`.
struct JavaException {};

/// Runs `body`, and returns false if it left an exception pending. A fiber must not switch inside a catch block, so
/// the caller handles the exception after this has returned.
template <typename Body>
[[nodiscard]] bool attempt(Body&& body) {
  try {
    body();
    return true;
  } catch (const JavaException&) {
    return false;
  }
}

[[noreturn]] inline void throw_object(Mutator& self, Object* throwable) {
  self.pending_exception = Ref(throwable);
  throw JavaException{};
}

inline Object* take_exception(Mutator& self) { return std::exchange(self.pending_exception, Ref()).get(); }

/// Throws a new instance of a class of the boot loader, such as "java/lang/LinkageError", with no message.
[[noreturn]] void throw_new(Mutator& self, std::string_view class_name);

[[noreturn]] void throw_formatted(Mutator& self, std::string_view class_name, fmt::string_view message,
                                  fmt::format_args arguments);

/// The same, with a message in modified UTF-8.
template <typename... Arguments>
[[noreturn]] void throw_new(Mutator& self, std::string_view class_name, fmt::format_string<Arguments...> message,
                            Arguments&&... arguments) {
  throw_formatted(self, class_name, message, fmt::make_format_args(arguments...));
}

/// Reports a broken invariant of the VM and aborts.
[[noreturn]] void fatal(std::string_view message);

}  // namespace heddle::runtime
