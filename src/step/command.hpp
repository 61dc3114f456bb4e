#pragma once

#include "src/commands/command.hpp"

namespace heddle::cli {

Command* create_step_command();

}  // namespace heddle::cli
