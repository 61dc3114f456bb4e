#pragma once

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Verifies and prepares `type` and its supertypes, JVMS 5.4.
void link(Mutator& self, Class& type);

void initialise_slowly(Mutator& self, Class& type);

/// Links and initialises `type`, JVMS 5.5. Returns early if the caller is itself initialising it.
inline void initialise(Mutator& self, Class& type) {
  if (!type.is_initialised()) initialise_slowly(self, type);
}

}  // namespace heddle::runtime
