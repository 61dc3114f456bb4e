// The part of `ModelLoader` that turns bytecode into statements.

#include <algorithm>

#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/frame_encoding.hpp"
#include "runtime/classfile/edit/model_loader.hpp"
#include "runtime/classfile/edit/operand_tags.hpp"

namespace heddle::classfile {
namespace {

std::string label_name(uint32_t bci) { return 'L' + std::to_string(bci); }

/// All but the constant.
Op op_of(Bytes bytecode, const Instruction& instruction) {
  Op op{.opcode = instruction.opcode, .wide = instruction.wide, .bci = instruction.bci};
  if (!names_constant(op.opcode)) op.local = instruction.index;
  if (op.opcode != Opcode::Invokeinterface) op.number = instruction.constant;
  const Operands operands = info(op.opcode).operands;
  if (operands == Operands::Branch || operands == Operands::WideBranch) op.target = label_name(instruction.target);
  if (operands == Operands::Switch) {
    const SwitchTable table(bytecode, instruction.bci);
    op.target = label_name(table.default_target());
    for (uint32_t i = 0; i < table.size(); ++i) op.cases.push_back({table.key(i), label_name(table.target(i))});
  }
  return op;
}

bool suits_constant(const Op& op, const ConstantPool& pool, uint16_t index) {
  if (is_constant_load(op.opcode)) {
    return !pool.loadable_descriptor(index).empty() && op.constant.is_wide() == (op.opcode == Opcode::Ldc2W);
  }
  const Tag tag = operand_tag(op.opcode);
  return op.constant.tag == tag || (tag == Tag::Methodref && op.constant.tag == Tag::InterfaceMethodref);
}

/// Whether the bytes that an `Op` does not hold are the ones that saving will write.
bool has_implied_bytes(Bytes bytecode, const Instruction& instruction, const Op& op, bool exact) {
  const uint8_t* at = &bytecode[instruction.bci];
  switch (op.opcode) {
    case Opcode::Invokeinterface: return at[3] == parameter_slots(op.constant.descriptor) + 1 && at[4] == 0;
    case Opcode::Invokedynamic: return load_u2(at + 3) == 0;
    case Opcode::Newarray: return newarray_element_type(op.number) != BasicType::Void;
    case Opcode::Tableswitch:
    case Opcode::Lookupswitch: {
      const auto is_unordered = [](const SwitchCase& a, const SwitchCase& b) { return a.key >= b.key; };
      const uint8_t* operands = &bytecode[SwitchTable::operands_start(instruction.bci)];
      return std::adjacent_find(op.cases.begin(), op.cases.end(), is_unordered) == op.cases.end() &&
             (!exact || std::all_of(at + 1, operands, [](uint8_t padding) { return padding == 0; }));
    }
    default: return true;
  }
}

bool starts_earlier(const LineNumber& a, const LineNumber& b) { return a.start_bci < b.start_bci; }

}  // namespace

/// What attributes say of single instructions, in the order of the code.
struct ModelLoader::Marks {
  std::vector<LineNumber> lines;
  std::vector<std::pair<uint32_t, FrameDef>> frames;
};

std::string ModelLoader::label_at(uint32_t bci) {
  require(bci < boundaries_.size() && boundaries_[bci]);
  labelled_[bci] = true;
  return label_name(bci);
}

std::vector<Op> ModelLoader::load_ops(const Code& code) {
  const Bytes bytecode = code.bytecode;
  boundaries_.assign(bytecode.size() + 1, false);
  labelled_.assign(bytecode.size() + 1, false);
  size_t count = 0;
  for (uint32_t bci = 0; bci < bytecode.size(); ++count) {
    boundaries_[bci] = true;
    const uint32_t length = checked_instruction_length(bytecode, bci);
    require(length != 0);
    bci += length;
  }
  boundaries_.back() = true;
  spend(count * sizeof(Statement));

  std::vector<Op> ops;
  ops.reserve(count);
  for (uint32_t bci = 0; bci < bytecode.size(); bci += instruction_length(bytecode, bci)) {
    const Instruction instruction = decode(bytecode, bci);
    Op& op = ops.emplace_back(op_of(bytecode, instruction));
    spend(op.cases.size() * sizeof(SwitchCase));
    for_each_target(bytecode, instruction, [&](uint32_t target) { label_at(target); });
    if (names_constant(op.opcode)) {
      op.constant = mention(instruction.index);
      require(suits_constant(op, file_.pool, instruction.index));
    }
    require(has_implied_bytes(bytecode, instruction, op, options_.exact));
  }
  return ops;
}

std::vector<FrameItem> ModelLoader::load_items(const std::vector<StackMapItem>& items) {
  spend(items.size() * sizeof(FrameItem));
  std::vector<FrameItem> result;
  for (const StackMapItem item : items) {
    result.push_back({item.kind});
    if (item.kind == StackMapItem::Kind::Object) result.back().name = mention(item.operand).name;
    if (item.kind == StackMapItem::Kind::Uninitialized) result.back().name = label_at(item.operand);
  }
  return result;
}

std::optional<ModelLoader::Taken> ModelLoader::load_marks(const Code& code, const Attribute& attribute,
                                                          std::string_view name, Marks& marks) {
  if (attribute.kind == AttributeKind::LineNumberTable) {
    Code one_table = code;
    one_table.attributes = {&attribute, 1};
    const std::vector<LineNumber> lines = line_numbers(one_table);
    spend(lines.size() * sizeof(Statement));
    for (const LineNumber& line : lines) require(starts_instruction(line.start_bci));
    const bool keeps_order = !lines.empty() && std::is_sorted(lines.begin(), lines.end(), starts_earlier);
    if (options_.exact && !keeps_order) return std::nullopt;
    marks.lines.insert(marks.lines.end(), lines.begin(), lines.end());
    return Taken::AsCode;
  }
  // Frames are dropped to be computed again, along with the older form that no VM reads.
  if (!options_.exact && (name == "StackMapTable" || name == "StackMap")) return Taken::AsFramesOrRecord;
  if (attribute.kind != AttributeKind::StackMapTable) return std::nullopt;

  const std::vector<StackMapFrame> frames = decode_stack_map_table(file_.pool, code);
  require(!frames.empty() && encode_stack_map_table(frames) == as_text(attribute.bytes));
  std::vector<std::pair<uint32_t, FrameDef>> loaded;
  for (const StackMapFrame& frame : frames) {
    require(starts_instruction(frame.bci));
    loaded.emplace_back(frame.bci, FrameDef{frame.replaces_locals, frame.chopped_locals, load_items(frame.added_locals),
                                            load_items(frame.stack)});
  }
  marks.frames = std::move(loaded);
  return Taken::AsFramesOrRecord;
}

Body ModelLoader::load_body(const Code& code) {
  Body body;
  std::vector<Op> ops = load_ops(code);
  spend(code.handlers.size() * sizeof(Catch));
  for (const ExceptionHandler& handler : code.handlers) {
    body.catches.push_back({{}, label_at(handler.start_bci), label_at(handler.end_bci), label_at(handler.handler_bci)});
    if (handler.catch_type != 0) body.catches.back().type = mention(handler.catch_type).name;
  }
  Marks marks;
  body.attributes = load_attributes(
      code.attributes, Place::Code,
      [&](const Attribute& attribute, std::string_view name) { return load_marks(code, attribute, name, marks); });
  std::stable_sort(marks.lines.begin(), marks.lines.end(), starts_earlier);
  if (options_.exact) {
    body.max_stack = code.max_stack;
    body.max_locals = code.max_locals;
    body.without_frames = marks.frames.empty() && has_stack_maps(file_.major_version) && !frame_offsets(code).empty();
  }

  body.statements.reserve(ops.size() + marks.lines.size() + marks.frames.size() +
                          std::count(labelled_.begin(), labelled_.end(), true));
  auto line = marks.lines.begin();
  auto frame = marks.frames.begin();
  for (Op& op : ops) {
    if (labelled_[op.bci]) body.statements.emplace_back(Label{label_name(op.bci)});
    for (; line != marks.lines.end() && line->start_bci == op.bci; ++line)
      body.statements.emplace_back(Line{line->line});
    if (frame != marks.frames.end() && frame->first == op.bci) body.statements.emplace_back(std::move(frame++->second));
    body.statements.emplace_back(std::move(op));
  }
  if (labelled_.back()) body.statements.emplace_back(Label{label_name(code.bytecode.size())});
  return body;
}

Op load_instruction(const ClassFile& file, const Code& code, uint32_t bci) {
  const Instruction instruction = decode(code.bytecode, bci);
  Op op = op_of(code.bytecode, instruction);
  if (names_constant(op.opcode)) op.constant = constant_at(file.pool, instruction.index);
  return op;
}

}  // namespace heddle::classfile
