#pragma once

// java.lang.reflect's Field, Method and Constructor. Their `slot` is the member's index in its class.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// These take an object that is not null, and do not collect.
Field& reflected_field(Object* field);
Method& reflected_method(Object* method_or_constructor);

/// Makes a new Field.
Object* reflect_field(Thread& thread, Field& field);

/// Makes a new Method, or a Constructor.
Object* reflect_method(Thread& thread, Method& method);

}  // namespace heddle::runtime
