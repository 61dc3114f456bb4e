#include "runtime/classfile/opcodes.hpp"

namespace heddle::classfile {
namespace {

/// Wide enough that a hostile count cannot overflow it. 0 if the counts are missing or negative.
int64_t switch_length(Bytes bytecode, uint32_t bci) {
  const bool dense = Opcode{bytecode[bci]} == Opcode::Tableswitch;
  const uint32_t start = SwitchTable::operands_start(bci);
  const uint32_t cases_start = start + (dense ? 12 : 8);
  if (cases_start > bytecode.size()) return 0;
  const int64_t low_or_count = load_s4(&bytecode[start + 4]);
  const int64_t count = dense ? load_s4(&bytecode[start + 8]) - low_or_count + 1 : low_or_count;
  if (count < (dense ? 1 : 0)) return 0;
  return cases_start - bci + count * (dense ? 4 : 8);
}

bool can_be_wide(uint8_t code) {
  return code < kOpcodeCount &&
         (kOpcodeTable[code].operands == Operands::Local || kOpcodeTable[code].operands == Operands::Increment);
}

}  // namespace

uint32_t checked_instruction_length(Bytes bytecode, uint32_t bci) {
  if (bytecode[bci] >= kOpcodeCount) return 0;
  const Operands operands = kOpcodeTable[bytecode[bci]].operands;
  const auto available = static_cast<int64_t>(bytecode.size() - bci);
  if (operands == Operands::Wide && (available < 2 || !can_be_wide(bytecode[bci + 1]))) return 0;
  const int64_t length =
      operands == Operands::Switch ? switch_length(bytecode, bci) : instruction_length(bytecode, bci);
  return length <= available ? static_cast<uint32_t>(length) : 0;
}

Instruction decode(Bytes bytecode, uint32_t bci) {
  const uint8_t* operands = bytecode.data() + bci + 1;
  Instruction result{Opcode{bytecode[bci]}, false, 0, bci, instruction_length(bytecode, bci), 0, 0};
  const OpcodeInfo& opcode = info(result.opcode);
  switch (opcode.operands) {
    case Operands::None:
    case Operands::Switch: break;
    case Operands::ImplicitConstant: result.constant = opcode.implicit_operand; break;
    case Operands::ImplicitLocal: result.index = opcode.implicit_operand; break;
    case Operands::Byte: result.constant = load_s1(operands); break;
    case Operands::Short: result.constant = load_s2(operands); break;
    case Operands::Increment: result.constant = load_s1(operands + 1); [[fallthrough]];
    case Operands::Local:
    case Operands::NarrowPool: result.index = operands[0]; break;
    case Operands::InterfaceCall:
    case Operands::MultiArray: result.constant = operands[2]; [[fallthrough]];
    case Operands::Pool:
    case Operands::DynamicCall: result.index = load_u2(operands); break;
    case Operands::Branch: result.target = bci + load_s2(operands); break;
    case Operands::WideBranch: result.target = bci + load_u4(operands); break;
    case Operands::Wide:
      result.wide = true;
      result.opcode = Opcode{operands[0]};
      result.index = load_u2(operands + 1);
      if (result.opcode == Opcode::Iinc) result.constant = load_s2(operands + 3);
      break;
  }
  return result;
}

}  // namespace heddle::classfile
