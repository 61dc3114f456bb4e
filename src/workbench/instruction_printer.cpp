// For the stepper and the log of bytecode, so that a VM does not link the printer.

#include "runtime/classfile/text/printer.hpp"
#include "runtime/stepper/tools.hpp"
#include "src/commands/command.hpp"

HEDDLE_TOOL heddle::runtime::InstructionPrinter heddle_tool_print_instruction;

void heddle_tool_print_instruction(const heddle::classfile::ClassFile& file, const heddle::classfile::Code& code,
                                   uint32_t bci, std::string& text) {
  text += print_instruction(file, code, bci);
}
