#pragma once

// What the stepper needs of the tools, so that a VM links neither the printer nor libedit.

#include "runtime/stepper/tools.hpp"
#include "src/commands/command.hpp"

HEDDLE_TOOL heddle::runtime::InstructionPrinter heddle_tool_print_instruction;

/// Reads a line from the terminal, with editing and history. Returns false at the end of input.
HEDDLE_TOOL bool heddle_tool_edit_line(std::string& line);
