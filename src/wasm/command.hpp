#pragma once

#include "src/commands/command.hpp"

namespace heddle::cli {

Command* make_wasm_command();

}  // namespace heddle::cli
