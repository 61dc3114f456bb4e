#pragma once

namespace heddle::runtime {

/// Adds nothing if the processor lacks the instructions.
void add_checksum_natives();

}  // namespace heddle::runtime
