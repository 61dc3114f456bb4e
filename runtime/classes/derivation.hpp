#pragma once

#include "runtime/classes/loading.hpp"

namespace heddle::runtime {

/// Turns a class file into a class with a mirror, JVMS 5.3.5, but does not enter it in its loader. `bytes` must last
/// as long as `unit`. `trusted` ones come from the JDK's image.
Class& derive_class(Mutator& self, Loader& loader, Unit& unit, std::span<const uint8_t> bytes, bool trusted,
                    const DefineRequest& request);

}  // namespace heddle::runtime
