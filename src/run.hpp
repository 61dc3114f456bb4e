#pragma once

#include <string>
#include <vector>

#include "src/options/settings.hpp"
#include "src/stats/usage_meter.hpp"

namespace heddle::cli {

/// For other subcommands that run a program: reads what `heddle run` takes, then `later_options`, and finds the JDK.
runtime::Program read_program(const std::vector<std::string>& arguments, const std::vector<std::string>& later_options,
                              Settings& settings);

/// Runs the program in this process, with the reports that the settings ask for.
[[noreturn]] void launch(const Settings& settings, const runtime::Program& program, const UsageMeter& meter);

/// `heddle run`. Returns an exit status only if no program was started, and throws if one cannot be.
int run_command(const std::vector<std::string>& arguments);

}  // namespace heddle::cli
