#pragma once

namespace heddle::runtime {

void add_sorting_natives();

}  // namespace heddle::runtime
