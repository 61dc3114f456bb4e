#pragma once

#include "src/commands/command.hpp"

/// Reads a line from the terminal, with editing and history. Returns false at the end of input. It is among the tools,
/// so that a VM does not link libedit.
HEDDLE_TOOL bool heddle_tool_edit_line(std::string& line);
