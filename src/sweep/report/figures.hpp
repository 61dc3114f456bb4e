#pragma once

#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// A figure's unit, which its name gives.
enum class Unit { Plain, Nanoseconds, Bytes };
Unit unit_of(std::string_view figure);

/// "pause p99" for "safepoints.pause_ns.p99".
std::string title_of(std::string_view figure);

/// Three digits and the unit.
std::string format_figure(std::string_view figure, double value);

/// Those of `known` that a report puts first unless it is told otherwise.
Words default_figures(const Words& known);

}  // namespace heddle::cli
