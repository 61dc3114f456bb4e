#pragma once

#include "gc/config.hpp"

namespace heddle::gc {

extern const CollectorInfo kGenerational;
extern const CollectorInfo kSemispace;
extern const CollectorInfo kNone;

}  // namespace heddle::gc
