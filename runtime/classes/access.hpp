#pragma once

// Access control, JVMS 5.4.4.

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Never throws a LinkageError: a class whose host is missing or disowns it is its own host.
Class& nest_host_of(Mutator& self, Class& type);

/// Whether `type` is one of the reflection accessors that the library generates, which nothing restricts.
bool is_magic_accessor(const Class& type);

bool can_access(const Class& caller, Class& target);

/// Throws IllegalAccessError unless `can_access`.
void check_access(Mutator& self, const Class& caller, Class& target);

/// Whether `caller` may use `member`, which it reached through the type `named`.
bool can_access(Mutator& self, Class& caller, const Class& named, const Member& member);

}  // namespace heddle::runtime
