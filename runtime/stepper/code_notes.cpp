#include "runtime/stepper/code_notes.hpp"

#include <fnmatch.h>

#include <optional>

#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/flow/slot_types.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/explore/wording.hpp"

namespace heddle::runtime {
namespace {

using classfile::Type;

bool name_matches(const std::string& name, const std::string& pattern) {
  const std::string wanted = dotted(pattern);
  return fnmatch(wanted.c_str(), name.c_str(), 0) == 0 || fnmatch(("*[.$]" + wanted).c_str(), name.c_str(), 0) == 0;
}

std::optional<Value> value_at(const Slot* slots, std::span<const Type> types, size_t index) {
  const Type type = types[index];
  if (type.is_wide()) {
    if (index + 1 == types.size() || types[index + 1] != type.high_half()) return std::nullopt;
    return Value{type.kind() == Type::Kind::Long ? BasicType::Long : BasicType::Double,
                 read_slots<uint64_t>(slots + index)};
  }
  if (type == classfile::kTop || type.is_high_half()) return std::nullopt;
  const bool is_float = type.kind() == Type::Kind::Float;
  return Value{type.is_reference() ? BasicType::Object : is_float ? BasicType::Float : BasicType::Int, slots[index]};
}

}  // namespace

bool matches(const Class& type, const std::string& pattern) { return name_matches(dotted(type.name), pattern); }

bool matches(const Member& member, const std::string& pattern) {
  return name_matches(fmt::format("{}.{}", dotted(member.holder->name), member.name), pattern) ||
         matches(*member.holder, pattern);
}

std::string describe(const Value& value) {
  const bool is_letter = value.type == BasicType::Char && value.bits >= ' ' && value.bits <= '~';
  if (is_letter) return fmt::format("'{}'", static_cast<char>(value.bits));
  std::string text = printable(describe_value(value.type, value.bits));
  const bool is_real = value.type == BasicType::Float || value.type == BasicType::Double;
  if (is_real && text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text + (value.type == BasicType::Long ? "L" : value.type == BasicType::Float ? "f" : "");
}

std::string CodeNotes::instruction(const Method& method, uint32_t bci) const {
  std::string text;
  printer_(*method.holder->file, method.code(), bci, text);
  return text;
}

bool CodeNotes::starts_line(const Method& method, uint32_t bci) {
  std::vector<bool>& starts = line_starts_[method];
  if (starts.empty()) {
    const std::vector<classfile::LineNumber> lines = line_numbers(method.code());
    starts.resize(method.code().bytecode.size(), lines.empty());
    for (const classfile::LineNumber& line : lines) starts[std::min<size_t>(line.start_bci, starts.size() - 1)] = true;
  }
  return starts[bci];
}

const CodeNotes::SlotTypes& CodeNotes::types_in(const Frame& frame) {
  const Method& method = frame.method();
  std::map<uint32_t, SlotTypes>& by_bci = types_[method];
  if (by_bci.empty()) {
    for_each_slot_types(*method.holder->file, *method.declaration, [&](uint32_t bci, const classfile::Frame& types) {
      by_bci[bci] = {types.locals, types.stack};
    });
  }
  return by_bci[frame.bci()];
}

std::vector<Variable> CodeNotes::locals(Frame& frame) {
  const Method& method = frame.method();
  const std::vector<classfile::LocalVariable> table = local_variables(method.holder->pool(), method.code());
  const std::vector<Type>& types = types_in(frame).locals;
  std::vector<Variable> variables;
  for (uint32_t slot = 0; slot < types.size(); slot++) {
    const std::optional<Value> value = value_at(frame.locals(), types, slot);
    if (!value) continue;
    Variable& variable = variables.emplace_back(Variable{slot, slot == 0 && !method.is_static() ? "this" : "", *value});
    for (const classfile::LocalVariable& entry : table) {
      if (entry.slot != slot || frame.bci() - entry.start_bci >= entry.length) continue;
      variable.name = entry.name;
      // The table is not verified, so it may only say what kind of int this is.
      const BasicType declared = value_type(entry.type);
      if (value->type == BasicType::Int && size_of(declared) < sizeof(Slot)) variable.value.type = declared;
    }
  }
  return variables;
}

std::string CodeNotes::operands(Frame& frame, const Slot* callee_locals) {
  std::span<const Type> types = types_in(frame).operands;
  if ((frame.cell & Frame::kOperandsDiscarded) != 0) types = {};
  if (callee_locals != nullptr) types = types.first(std::min<size_t>(types.size(), callee_locals - frame.operands()));
  std::string text;
  for (size_t i = 0; i < types.size(); i++) {
    if (types[i].is_high_half()) continue;
    const std::optional<Value> value = value_at(frame.operands(), types, i);
    text += (i == 0 ? "" : ", ") + (value ? describe(*value) : "?");
  }
  return '[' + text + ']';
}

}  // namespace heddle::runtime
