#pragma once

#include <cstdint>

#include "threading/clock.hpp"

namespace heddle::runtime {

/// When the VM's code was loaded, on the clock of `now_ns`.
inline const int64_t vm_start_ns = threading::now_ns();

inline int64_t uptime_ms() { return (threading::now_ns() - vm_start_ns) / threading::kMillisecond; }

}  // namespace heddle::runtime
