#pragma once

#include "src/commands/command.hpp"

namespace heddle::cli {

Command* create_wasm_command();

}  // namespace heddle::cli
