#include "runtime/classfile/edit/code_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/classfile/edit/operand_tags.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

constexpr uint32_t kLongestCode = UINT16_MAX;
constexpr uint32_t kShortJump = info(Opcode::Goto).length;
constexpr uint32_t kLongJump = info(Opcode::GotoW).length;

/// Conditions come in pairs, which start at an odd code from `ifeq` and at an even one from `ifnull`.
Opcode opposite(Opcode condition) {
  const auto code = static_cast<uint8_t>(condition);
  return static_cast<Opcode>(condition >= Opcode::Ifnull ? code ^ 1 : ((code + 1) ^ 1) - 1);
}

int argument_slots(const std::string& descriptor, Position position) {
  if (!is_method_descriptor(descriptor) && !is_method_descriptor(descriptor, kOldestMajorVersion)) {
    throw AssemblyError(position, fmt::format("'{}' is not a method descriptor", descriptor));
  }
  return parameter_slots(descriptor);
}

std::vector<SwitchCase> ordered_cases(const Op& op) {
  std::vector<SwitchCase> cases = op.cases;
  std::sort(cases.begin(), cases.end(), [](const SwitchCase& a, const SwitchCase& b) { return a.key < b.key; });
  for (size_t i = 1; i < cases.size(); ++i) {
    if (cases[i - 1].key == cases[i].key)
      throw AssemblyError(op.position, fmt::format("case {} is there twice", cases[i].key));
  }
  if (op.opcode == Opcode::Lookupswitch) return cases;
  if (cases.empty()) throw AssemblyError(op.position, "a tableswitch needs at least one case");
  if (int64_t{cases.back().key} - cases.front().key > kLongestCode / 4) {
    throw AssemblyError(op.position, "the keys are too far apart for a tableswitch; use lookupswitch");
  }
  std::vector<SwitchCase> dense;
  for (SwitchCase& next : cases) {
    while (!dense.empty() && dense.back().key + 1 < next.key) dense.push_back({dense.back().key + 1, op.target});
    dense.push_back(std::move(next));
  }
  return dense;
}

bool number_fits(const Op& op) {
  switch (info(op.opcode).operands) {
    case Operands::Byte: return std::in_range<int8_t>(op.number);
    case Operands::Short:
    case Operands::Increment: return std::in_range<int16_t>(op.number);
    case Operands::MultiArray: return std::in_range<uint8_t>(op.number);
    default: return true;
  }
}

}  // namespace

CodeLayout::CodeLayout(const MemberDef& method, PoolBuilder& pool) : method_(method) {
  const std::vector<Statement>& statements = method.body->statements;
  locals_used_ = argument_slots(method.descriptor, method.position);
  if ((method.access & kAccStatic) == 0 && method.name != kInitializerName) ++locals_used_;
  for (size_t i = 0; i < statements.size(); ++i) {
    const Label* label = std::get_if<Label>(&statements[i]);
    if (label != nullptr && !labels_.emplace(label->name, i).second) {
      throw AssemblyError(label->position, fmt::format("there is already a label '{}'", label->name));
    }
  }
  slots_.resize(statements.size());
  size_t cases = 0;
  for (size_t i = 0; i < statements.size() && cases <= kLongestCode; ++i) {
    slots_[i].op = std::get_if<Op>(&statements[i]);
    if (slots_[i].op != nullptr) choose_form(slots_[i], pool);
    cases += slots_[i].cases.size();  // Too many are refused just below, before they fill memory.
  }
  do {
    assign_offsets();
  } while (widen_jumps());
  for (const Slot& slot : slots_) {
    if (slot.op != nullptr) write(slot);
  }
  if (out_.bytes.empty()) throw AssemblyError(method.position, "the method has no instructions");
}

size_t CodeLayout::find(std::string_view label, Position mention) const {
  const auto found = labels_.find(label);
  if (found == labels_.end()) throw AssemblyError(mention, fmt::format("there is no label '{}' in this method", label));
  return found->second;
}

Position CodeLayout::position_at(uint32_t bci) const {
  Position position = method_.position;
  for (const Slot& slot : slots_) {
    if (slot.op != nullptr && slot.bci <= bci) position = slot.op->position;
  }
  return position;
}

void CodeLayout::choose_form(Slot& slot, PoolBuilder& pool) {
  const Op& op = *slot.op;
  if (static_cast<size_t>(op.opcode) >= kOpcodeCount || op.opcode == Opcode::Wide) {
    throw AssemblyError(op.position, "that opcode is not an instruction");
  }
  const OpcodeInfo& opcode = info(op.opcode);
  if (!number_fits(op))
    throw AssemblyError(op.position, fmt::format("{} is too large for {}", op.number, opcode.mnemonic));
  slot.opcode = op.opcode;
  if (names_constant(op.opcode)) slot.index = pool.mention(op.constant, op.position);
  if (is_constant_load(op.opcode) && op.constant.is_wide()) slot.opcode = Opcode::Ldc2W;
  if (slot.opcode == Opcode::Ldc && slot.index > UINT8_MAX) slot.opcode = Opcode::LdcW;

  const size_t width = std::max(1, opcode.popped_slots + opcode.pushed_slots);
  switch (opcode.operands) {
    case Operands::ImplicitLocal: locals_used_ = std::max(locals_used_, opcode.implicit_operand + width); break;
    case Operands::Local:
    case Operands::Increment:
      slot.wide = op.wide || op.local > UINT8_MAX || !std::in_range<int8_t>(op.number);
      locals_used_ = std::max(locals_used_, op.local + width);
      if (locals_used_ > UINT16_MAX) throw AssemblyError(op.position, "a method may have at most 65535 locals");
      break;
    case Operands::Switch: slot.cases = ordered_cases(op); [[fallthrough]];
    case Operands::Branch:
    case Operands::WideBranch: slot.target = find(op.target, op.position); break;
    default: break;
  }
}

uint32_t CodeLayout::length_of(const Slot& slot) {
  const OpcodeInfo& opcode = info(slot.opcode);
  if (opcode.operands == Operands::Switch) {
    const uint32_t table = slot.opcode == Opcode::Tableswitch ? 12 + 4 * slot.cases.size() : 8 + 8 * slot.cases.size();
    return SwitchTable::operands_start(slot.bci) - slot.bci + table;
  }
  if (!slot.wide) return opcode.length;
  return opcode.operands == Operands::Branch ? kShortJump + kLongJump : 2 * opcode.length;
}

void CodeLayout::assign_offsets() {
  uint32_t bci = 0;
  for (Slot& slot : slots_) {
    slot.bci = bci;
    if (slot.op == nullptr) continue;
    bci += length_of(slot);
    if (bci > kLongestCode) throw AssemblyError(slot.op->position, "a method may have at most 65535 bytes of code");
  }
}

bool CodeLayout::widen_jumps() {
  bool changed = false;
  for (Slot& slot : slots_) {
    if (slot.op == nullptr || slot.wide || info(slot.opcode).operands != Operands::Branch) continue;
    if (std::in_range<int16_t>(int64_t{offset_of(slot.target)} - slot.bci)) continue;
    changed = true;
    if (info(slot.opcode).flow == Flow::Branch) {
      slot.wide = true;
    } else {
      slot.opcode = slot.opcode == Opcode::Goto ? Opcode::GotoW : Opcode::JsrW;
    }
  }
  return changed;
}

void CodeLayout::write(const Slot& slot) {
  const Op& op = *slot.op;
  const Operands operands = info(slot.opcode).operands;
  const auto write_opcode = [&](Opcode opcode) { out_.u1(static_cast<uint8_t>(opcode)); };
  const auto write_operand = [&](int32_t value) { slot.wide ? out_.u2(value) : out_.u1(value); };
  if (slot.wide && operands == Operands::Branch) {
    write_opcode(opposite(slot.opcode));
    out_.u2(kShortJump + kLongJump);
    write_opcode(Opcode::GotoW);
    return out_.u4(offset_of(slot.target) - slot.bci - kShortJump);
  }
  if (slot.wide) write_opcode(Opcode::Wide);
  write_opcode(slot.opcode);
  switch (operands) {
    case Operands::Byte: return out_.u1(op.number);
    case Operands::Short: return out_.u2(op.number);
    case Operands::Local: return write_operand(op.local);
    case Operands::Increment: write_operand(op.local); return write_operand(op.number);
    case Operands::NarrowPool: return out_.u1(slot.index);
    case Operands::Pool: return out_.u2(slot.index);
    case Operands::InterfaceCall:
      out_.u2(slot.index);
      out_.u1(argument_slots(op.constant.descriptor, op.position) + 1);
      return out_.u1(0);
    case Operands::DynamicCall: out_.u2(slot.index); return out_.u2(0);
    case Operands::MultiArray: out_.u2(slot.index); return out_.u1(op.number);
    case Operands::Branch: return out_.u2(offset_of(slot.target) - slot.bci);
    case Operands::WideBranch: return out_.u4(offset_of(slot.target) - slot.bci);
    case Operands::Switch: return write_switch(slot);
    default: return;
  }
}

void CodeLayout::write_switch(const Slot& slot) {
  const bool dense = slot.opcode == Opcode::Tableswitch;
  out_.bytes.resize(SwitchTable::operands_start(slot.bci));
  out_.u4(offset_of(slot.target) - slot.bci);
  if (dense) out_.u4(slot.cases.front().key);
  out_.u4(dense ? slot.cases.back().key : slot.cases.size());
  for (const SwitchCase& one : slot.cases) {
    if (!dense) out_.u4(one.key);
    out_.u4(offset_of(one.target, slot.op->position) - slot.bci);
  }
}

}  // namespace heddle::classfile
