#pragma once

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Makes a MemberName stand for exactly `method`, with no dispatch. Its name and type are filled in on demand.
void set_member_name(Thread& thread, Handle member_name, Method& method);

}  // namespace heddle::runtime
