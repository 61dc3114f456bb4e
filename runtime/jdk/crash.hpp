#pragma once

namespace heddle::runtime {

/// Makes a fault or an abort print the running fiber's Java stack before the process dies of it.
void install_crash_handler();

}  // namespace heddle::runtime
