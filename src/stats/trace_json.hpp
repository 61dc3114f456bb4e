#pragma once

#include <string>

#include "threading/timeline.hpp"

namespace heddle::cli {

/// The timeline in the Trace Event Format, which Perfetto and Chrome open. Valid UTF-8, whatever bytes the names hold.
std::string trace_json(const threading::Timeline& timeline);

}  // namespace heddle::cli
