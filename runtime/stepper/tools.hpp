#pragma once

// What the command line sees of the stepper and the log of bytecode.

#include <string>
#include <vector>

#include "runtime/explore/schedule.hpp"

namespace heddle::classfile {
struct ClassFile;
struct Code;
}  // namespace heddle::classfile

namespace heddle::runtime {

class Director;

/// Appends an instruction's text. The printer is no part of the VM, which would start more slowly with it.
using InstructionPrinter = void(const classfile::ClassFile& file, const classfile::Code& code, uint32_t bci,
                                std::string& text);

/// Logs the methods that match a pattern, or with none, all of the program's own. Call it before the VM is made.
void log_bytecode(std::vector<std::string> patterns, InstructionPrinter* printer);

/// The stepper, for a process that has no VM yet. It asks for commands on `socket`, and goes backwards by sending a
/// journal there and ending; the next process is given that. It follows the turns of `schedule`, if there are any.
Director& direct_by_hand(Schedule schedule, const std::string& journal, int socket, InstructionPrinter* printer);

}  // namespace heddle::runtime
