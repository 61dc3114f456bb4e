#include "runtime/classfile/edit/pool_builder.hpp"

#include <algorithm>
#include <utility>

namespace heddle::classfile {
namespace {

constexpr int kDeepestEntry = 3;

/// The longest chain of indices from an entry with this tag.
int depth_of(Tag tag) {
  switch (tag) {
    case Tag::MethodHandle: return kDeepestEntry;
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return 2;
    default: return field_count(tag) == 0 ? 0 : 1;
  }
}

std::string encode_text(std::string_view text, Position position) {
  if (text.size() > UINT16_MAX) throw AssemblyError(position, "a name or string may have at most 65535 bytes");
  ByteWriter out;
  out.u1(static_cast<uint8_t>(Tag::Utf8));
  out.u2(text.size());
  out.append(text);
  return std::move(out.bytes);
}

std::string encode_fields(Tag tag, uint16_t first, uint16_t second = 0) {
  ByteWriter out;
  out.u1(static_cast<uint8_t>(tag));
  tag == Tag::MethodHandle ? out.u1(first) : out.u2(first);
  if (field_count(tag) == 2) out.u2(second);
  return std::move(out.bytes);
}

}  // namespace

int field_count(Tag tag) {
  if (tag < Tag::Class) return 0;
  return tag <= Tag::String || tag == Tag::MethodType || tag >= Tag::Module ? 1 : 2;
}

bool starts_with_index(Tag tag) { return tag != Tag::MethodHandle && tag != Tag::Dynamic && tag != Tag::InvokeDynamic; }

PoolBuilder::PoolBuilder(const ClassDef& definition) {
  for (const Bootstrap& bootstrap : definition.bootstraps) {
    if (!bootstraps_.emplace(bootstrap.label, bootstraps_.size()).second) {
      throw AssemblyError(bootstrap.position, "there is already a bootstrap method '" + bootstrap.label + "'");
    }
  }
  definition.pool.empty() ? place_narrow_loads(definition) : keep(definition.pool);
}

void PoolBuilder::keep(const std::vector<PoolEntry>& pool) {
  size_t size = 1;
  for (const PoolEntry& entry : pool) size += pool_slots(entry.constant.tag);
  if (size > UINT16_MAX) throw AssemblyError({}, "a class may have at most 65534 constants");
  entries_.resize(size);
  originals_.resize(size);
  // Entries are equal if what they refer to is, so the shallow ones are compared first.
  for (int depth = 0; depth <= kDeepestEntry; ++depth) {
    size_t next = 1;
    for (const PoolEntry& entry : pool) {
      const Tag tag = entry.constant.tag;
      const size_t index = std::exchange(next, next + pool_slots(tag));
      if (depth_of(tag) != depth) continue;
      entries_[index] = depth == 0 ? encode(entry.constant, {}) : encode_fields(tag, entry.first, entry.second);
      const uint16_t first = starts_with_index(tag) ? original_of(entry.first) : entry.first;
      std::string key = depth == 0 ? entries_[index] : encode_fields(tag, first, original_of(entry.second));
      originals_[index] = indices_.emplace(std::move(key), index).first->second;
      for (const uint32_t use : entry.uses) copies_[{originals_[index], use}] = index;
    }
  }
}

void PoolBuilder::place_narrow_loads(const ClassDef& definition) {
  std::vector<const Op*> loads;
  for_each_op(definition, [&](const Op& op) {
    if (op.opcode != Opcode::Ldc || op.constant.is_wide() || loads.size() == UINT8_MAX) return;
    const auto is_same = [&](const Op* other) { return other->constant == op.constant; };
    if (std::none_of(loads.begin(), loads.end(), is_same)) loads.push_back(&op);
  });
  // Their indices are set aside first, so that the entries which they refer to come after all of them.
  entries_.resize(1 + loads.size());
  for (size_t i = 0; i < loads.size(); ++i) {
    std::string entry = encode(loads[i]->constant, loads[i]->position);
    indices_[entry] = i + 1;
    entries_[i + 1] = std::move(entry);
  }
}

std::string PoolBuilder::encode(const Constant& constant, Position position) {
  const Tag tag = constant.tag;
  const auto text = [&](const std::string& value) { return intern_text(Tag::Utf8, value, position); };
  const auto name_and_type = [&] {
    const uint16_t name = text(constant.name);
    return encode_fields(Tag::NameAndType, name, text(constant.descriptor));
  };
  const auto member = [&](Tag member_tag) {
    const uint16_t owner = intern_text(Tag::Class, constant.owner, position);
    return encode_fields(member_tag, owner, add(name_and_type(), position));
  };
  switch (tag) {
    case Tag::Unusable: throw AssemblyError(position, "a constant is missing");
    case Tag::Utf8: return encode_text(constant.name, position);
    case Tag::Integer:
    case Tag::Float:
    case Tag::Long:
    case Tag::Double: {
      ByteWriter out;
      out.u1(static_cast<uint8_t>(tag));
      if (constant.is_wide()) out.u4(constant.bits >> 32);
      out.u4(constant.bits);
      return std::move(out.bytes);
    }
    case Tag::NameAndType: return name_and_type();
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref: return member(tag);
    case Tag::MethodHandle:
      return encode_fields(tag, static_cast<uint8_t>(constant.handle_kind), add(member(constant.member_tag), position));
    case Tag::Dynamic:
    case Tag::InvokeDynamic: {
      const auto found = bootstraps_.find(constant.owner);
      if (found == bootstraps_.end()) throw AssemblyError(position, "there is no .bootstrap '" + constant.owner + "'");
      return encode_fields(tag, found->second, add(name_and_type(), position));
    }
    default: return encode_fields(tag, text(constant.name));
  }
}

uint16_t PoolBuilder::intern(const Constant& constant, Position position) {
  return add(encode(constant, position), position);
}

uint16_t PoolBuilder::intern_text(Tag tag, std::string_view text, Position position) {
  const uint16_t index = add(encode_text(text, position), position);
  return tag == Tag::Utf8 ? index : add(encode_fields(tag, index), position);
}

uint16_t PoolBuilder::add(std::string entry, Position position) {
  if (const auto found = indices_.find(entry); found != indices_.end()) return found->second;
  const size_t index = entries_.size();
  const size_t end = index + pool_slots(static_cast<Tag>(entry.front()));
  if (end > UINT16_MAX) throw AssemblyError(position, "a class may have at most 65534 constants");
  entries_.resize(end);
  entries_[index] = entry;
  indices_.emplace(std::move(entry), index);
  return index;
}

uint16_t PoolBuilder::choose_copy(uint16_t original) {
  if (copies_.empty()) return original;
  const auto found = copies_.find({original, ++mentions_[original]});
  return found == copies_.end() ? original : found->second;
}

void PoolBuilder::write(ByteWriter& out) const {
  out.u2(entries_.size());
  for (const std::string& entry : entries_) out.append(entry);
}

}  // namespace heddle::classfile
