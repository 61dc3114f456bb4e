#pragma once

#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// Something that the user wrote, and where: "study.toml:7: ", or nothing for the command line.
struct Given {
  std::string text;
  std::string place;
};

struct Axis {
  Given name;
  std::vector<Given> values;
};

/// A sweep as it was asked for, by flags or by a file.
struct Plan {
  static constexpr uint64_t kLongestTimeoutSeconds = 30 * 86'400;

  Words program;  ///< As `heddle run` takes it.
  std::string program_place;
  std::vector<Axis> axes;
  std::vector<Given> hotspot;  ///< The flags of each HotSpot row.
  Given setup;                 ///< A shell command to run first.
  uint64_t repetitions = 6;    ///< The fewest that give a median a 95% confidence interval.
  uint64_t timeout_seconds = 600;
  View view;
  std::string view_place;
};

/// Reads a sweep file. Throws with the line of a mistake.
Plan read_plan(const std::string& path);

}  // namespace heddle::cli
