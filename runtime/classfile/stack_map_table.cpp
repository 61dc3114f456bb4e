#include "runtime/classfile/stack_map_table.hpp"

#include <algorithm>
#include <string>

#include "runtime/classfile/stack_map_forms.hpp"

namespace heddle::classfile {
namespace {

using namespace stack_map_forms;

[[noreturn]] void malformed(const char* problem) {
  throw FormatError(std::string("StackMapTable format error: ") + problem);
}

std::vector<StackMapItem> read_items(ByteReader& in, const ConstantPool& pool, size_t count) {
  using Kind = StackMapItem::Kind;
  ByteReader(in).skip(count);
  std::vector<StackMapItem> items(count);
  for (StackMapItem& item : items) {
    item.kind = Kind{in.u1()};
    if (item.kind > Kind::Uninitialized) malformed("bad verification type");
    if (item.kind >= Kind::Object) item.operand = in.u2();
    if (item.kind == Kind::Object && pool.tag(item.operand) != Tag::Class) malformed("bad class index");
  }
  return items;
}

StackMapFrame read_frame(ByteReader& in, const ConstantPool& pool, uint32_t earliest_bci) {
  const uint8_t type = in.u1();
  if (type >= kReserved && type < kOneStackItemExtended) malformed("reserved frame type");
  StackMapFrame frame;
  frame.bci = earliest_bci + (type < kReserved ? type % kOneStackItem : in.u2());
  if (type == kFull) {
    frame.replaces_locals = true;
    frame.added_locals = read_items(in, pool, in.u2());
    frame.stack = read_items(in, pool, in.u2());
  } else if (type >= kSameExtended) {
    frame.added_locals = read_items(in, pool, type - kSameExtended);
  } else if (type > kOneStackItemExtended) {
    frame.chopped_locals = kSameExtended - type;
  } else if (type >= kOneStackItem) {
    frame.stack = read_items(in, pool, 1);
  }
  return frame;
}

}  // namespace

std::vector<StackMapFrame> decode_stack_map_table(const ConstantPool& pool, const Code& code) {
  const Attribute* attribute = find_attribute(code.attributes, AttributeKind::StackMapTable);
  if (attribute == nullptr) return {};
  ByteReader in(attribute->bytes);
  const size_t count = in.u2();
  std::vector<StackMapFrame> frames;
  frames.reserve(std::min(count, in.remaining()));
  while (frames.size() < count) frames.push_back(read_frame(in, pool, frames.empty() ? 0 : frames.back().bci + 1));
  if (!in.at_end()) malformed("wrong attribute size");
  return frames;
}

}  // namespace heddle::classfile
