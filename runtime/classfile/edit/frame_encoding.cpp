#include "runtime/classfile/edit/frame_encoding.hpp"

#include <algorithm>

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/opcodes.hpp"
#include "runtime/classfile/stack_map_forms.hpp"

namespace heddle::classfile {
namespace {

using namespace stack_map_forms;

constexpr size_t kMostLocalsChanged = kFull - kSameExtended - 1;

void write_items(ByteWriter& out, const std::vector<StackMapItem>& items, bool counted) {
  if (counted) out.u2(items.size());
  for (const StackMapItem item : items) {
    out.u1(static_cast<uint8_t>(item.kind));
    if (item.kind >= StackMapItem::Kind::Object) out.u2(item.operand);
  }
}

uint8_t frame_type(const StackMapFrame& frame, uint32_t delta) {
  if (frame.replaces_locals) return kFull;
  if (frame.chopped_locals != 0 || !frame.added_locals.empty()) {
    return kSameExtended - frame.chopped_locals + frame.added_locals.size();
  }
  if (delta < kOneStackItem) return frame.stack.empty() ? delta : kOneStackItem + delta;
  return frame.stack.empty() ? kSameExtended : kOneStackItemExtended;
}

}  // namespace

std::vector<uint32_t> frame_offsets(const Code& code) {
  std::vector<uint32_t> offsets;
  for (const ExceptionHandler& handler : code.handlers) offsets.push_back(handler.handler_bci);
  for (uint32_t bci = 0; bci < code.bytecode.size();) {
    const Instruction instruction = decode(code.bytecode, bci);
    for_each_target(code.bytecode, instruction, [&](uint32_t target) { offsets.push_back(target); });
    bci = instruction.next_bci();
    if (!falls_through(info(instruction.opcode).flow) && bci < code.bytecode.size()) offsets.push_back(bci);
  }
  std::sort(offsets.begin(), offsets.end());
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  return offsets;
}

bool is_encodable(const StackMapFrame& frame) {
  const size_t added = frame.added_locals.size();
  if (frame.replaces_locals) return frame.chopped_locals == 0 && std::max(added, frame.stack.size()) <= UINT16_MAX;
  if (frame.chopped_locals + added == 0) return frame.stack.size() <= 1;
  return frame.stack.empty() && (frame.chopped_locals == 0 || added == 0) &&
         frame.chopped_locals + added <= kMostLocalsChanged;
}

std::string encode_stack_map_table(const std::vector<StackMapFrame>& frames) {
  ByteWriter out;
  out.u2(frames.size());
  uint32_t earliest_bci = 0;
  for (const StackMapFrame& frame : frames) {
    const uint8_t type = frame_type(frame, frame.bci - earliest_bci);
    out.u1(type);
    if (type >= kReserved) out.u2(frame.bci - earliest_bci);
    write_items(out, frame.added_locals, type == kFull);
    write_items(out, frame.stack, type == kFull);
    earliest_bci = frame.bci + 1;
  }
  return std::move(out.bytes);
}

}  // namespace heddle::classfile
