#pragma once

#include "runtime/jdk/options.hpp"
#include "src/commands/command.hpp"

/// Assembles the file that `program` names, and makes it a program of those classes. The main class is the first that
/// has a `main`. Throws with the report of the first mistake.
HEDDLE_TOOL void heddle_tool_assemble_program(heddle::runtime::Program& program, const std::string& jdk,
                                              const std::string& class_path, bool verify);
