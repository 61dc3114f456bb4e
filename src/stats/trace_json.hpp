#pragma once

#include "src/files/output_file.hpp"
#include "threading/timeline.hpp"

namespace heddle::cli {

/// The timeline in the Trace Event Format, which Perfetto and Chrome open. Valid UTF-8, whatever bytes the names hold.
void write_trace(const threading::Timeline& timeline, const Append& append);

}  // namespace heddle::cli
