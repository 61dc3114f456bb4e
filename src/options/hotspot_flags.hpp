#pragma once

#include <string_view>

namespace heddle::cli {

enum class FlagKind {
  Tuning,     ///< Adjusts or logs HotSpot's own machinery, so a program runs the same without it.
  Behaviour,  ///< Changes what a program does, so it cannot be ignored.
  Unknown,
};

/// Classifies what follows `-XX:` in a flag that the option table lacks, such as "+UseG1GC" or "NewRatio=2".
FlagKind classify_hotspot_flag(std::string_view flag);

}  // namespace heddle::cli
