#pragma once

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

/// Makes the fields and methods of a class whose file, unit and superclass are set, and fills in its shape.
void lay_out_members(Class& type);

/// Fills in the display and the list of all superinterfaces, from `super` and `interfaces`.
void lay_out_supertypes(Class& type);

}  // namespace heddle::runtime
