#pragma once

// Calls of Java code that the system class loader finds. What is missing is thrown as an error, since it may be a
// jar's.

#include <string_view>
#include <tuple>

#include "runtime/classes/dispatch.hpp"
#include "runtime/execution/calls.hpp"
#include "runtime/execution/objects.hpp"

namespace heddle::runtime::by_name {

Class& load(Thread& thread, std::string_view name);

/// `signature` is a name, "(" and any more of the descriptor.
Method& method_of(Thread& thread, std::string_view class_name, std::string_view signature);

/// Calls a method whose parameters are all references, as `invokevirtual` or `invokestatic` would.
template <typename Result = Object*, typename... Handles>
Result invoke(Thread& thread, std::string_view class_name, std::string_view signature, const Handles&... arguments) {
  Method* method = &method_of(thread, class_name, signature);
  if constexpr (sizeof...(arguments) != 0) {
    if (!method->is_static())
      method = &select_method(thread, class_of(std::get<0>(std::tie(arguments...)).get()), *method);
  }
  return call<Result>(thread, *method, arguments...);
}

template <typename... Handles>
Object* construct(Thread& thread, std::string_view class_name, std::string_view signature = "<init>()",
                  const Handles&... arguments) {
  Method& constructor = method_of(thread, class_name, signature);
  const Local object(thread, new_instance(thread, *constructor.holder));
  call(thread, constructor, object, arguments...);
  return object.get();
}

}  // namespace heddle::runtime::by_name
