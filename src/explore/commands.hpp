#pragma once

#include "src/commands/command.hpp"

namespace heddle::cli {

Command* create_explore_command();
Command* create_replay_command();

}  // namespace heddle::cli
