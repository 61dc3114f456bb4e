#pragma once

#include <functional>

#include "runtime/classfile/flow/frame.hpp"

namespace heddle::classfile {

/// Visits each reachable instruction with the kinds of value on entry to it, as `ReferenceMaps` finds them.
void for_each_slot_types(const ClassFile& file, const Member& method,
                         const std::function<void(uint32_t bci, const Frame& types)>& visit);

}  // namespace heddle::classfile
