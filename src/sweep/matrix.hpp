#pragma once

#include <optional>

#include "src/sweep/plan.hpp"

namespace heddle::cli {

/// Arguments of a VM that come from one place in the plan.
struct Piece {
  Words words;
  std::string place;
};

/// One cell of the matrix.
struct Configuration {
  Labels axes;                   ///< "vm", then those that have an effect on this VM.
  std::optional<Piece> hotspot;  ///< The flags of its row, if it is not Heddle's.
  std::vector<Piece> options;    ///< The program's own first, then one for each axis.
  Words launch;                  ///< From `-jar` or the main class on.

  /// The arguments for `heddle run`, with only the first `pieces` of the options.
  Words arguments(size_t pieces = SIZE_MAX) const;
};

/// Every distinct cell, HotSpot's first. Throws for an axis that is unknown or empty, and past the limits.
std::vector<Configuration> expand(const Plan& plan);

/// Whether these arguments of `heddle run` are more than options.
bool names_program(const Words& arguments);

/// Splits "fifo,steal:slice=1ms,batch=4" at the commas that do not lead to another parameter.
Words split_values(std::string_view list);

}  // namespace heddle::cli
