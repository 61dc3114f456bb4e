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

/// The same for a direct supertype of a class that is being defined.
void check_supertype_access(Mutator& self, const Class& type, Class& super);

/// Whether a subclass in `package` inherits `member`, and so can override it.
inline bool is_inherited_in(const Member& member, const Package& package) {
  return member.is_public() || member.is_protected() || (!member.is_private() && member.holder->package == &package);
}

/// Whether `caller` may use `member`, which it reached through the type `named`.
bool can_access(Mutator& self, Class& caller, const Class& named, const Member& member);

}  // namespace heddle::runtime
