#pragma once

#include <string>
#include <vector>

#include "src/options/arguments.hpp"
#include "src/options/settings.hpp"

// The part of option parsing that needs no launcher. Each function throws with a message of one line.

namespace heddle::cli {

/// Applies the option `argument`, taking its value from `rest` if that is where it stands.
void parse_option(const std::string& argument, Arguments& rest, Settings& settings);

/// How many arguments the option that starts at `argument` takes up, 1 or 2. Absent if there is no such option.
std::optional<size_t> option_length(std::string_view argument);

/// Whether `argument` is the option whose value is the program, so that the program's arguments follow it.
bool names_module(std::string_view argument);

/// Applies a list such as `JNI_CreateJavaVM` is given: options only, no @argfiles, and none of the launcher's.
void parse_vm_options(const std::vector<std::string>& options, Settings& settings);

/// Applies the VM options in an environment variable, if it is set.
void parse_vm_options_in(const char* variable, Settings& settings);

/// Checks the options against each other, and adds the notice about those that were ignored.
void finish_vm_options(Settings& settings);

}  // namespace heddle::cli
