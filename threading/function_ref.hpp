#pragma once

#include <type_traits>

namespace heddle::threading {

/// A borrowed `void()` callable, for passing a lambda to a function that calls it before returning.
class FunctionRef {
 public:
  template <class Callable, class = std::enable_if_t<!std::is_same_v<Callable, FunctionRef>>>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(&callable), call_([](const void* erased) { (*static_cast<const Callable*>(erased))(); }) {}

  void operator()() const { call_(callable_); }

 private:
  const void* callable_;
  void (*call_)(const void*);
};

}  // namespace heddle::threading
