#pragma once

#include "src/commands/command.hpp"
#include "src/sweep/results/run.hpp"

namespace heddle::cli {

struct AxisValues {
  std::string name;
  Words values;
  bool varies = false;  ///< It has two values, or some configuration lacks it.
};

/// Axes and values in the order in which they first occur.
std::vector<AxisValues> axes_of(const std::vector<Labels>& configurations);

/// The options that `sweep` and `report` share.
std::vector<Argument> view_syntax(View& view);

/// `below` with whatever `above` sets.
View overlay(View below, const View& above);

/// Splits `View::baseline`.
std::pair<std::string, std::string> baseline_of(const View& view);

// These throw, naming what there is to choose from.
void check_axes(const View& view, const std::vector<AxisValues>& axes);
void check_figure(const std::string& name, const Words& known);

}  // namespace heddle::cli
