#include "runtime/jit/ir/known_memory.hpp"

#include <algorithm>

#include "runtime/classes/metadata.hpp"

namespace heddle::runtime::jit {
namespace {

bool is_tracked(const Node& node) {
  return (node.op == Op::Load || node.op == Op::Store) && !node.is_ordered &&
         (node.aliasing == Aliasing::Field || node.aliasing == Aliasing::Element);
}

bool same_class(const Node& a, const Node& b) { return a.field == b.field && a.type == b.type; }

bool same_place(const Node& a, const Node& b) {
  return same_class(a, b) && a.input(0) == b.input(0) && a.index() == b.index();
}

bool may_alias(const Node& a, const Node& b) {
  if (!same_class(a, b)) return false;
  if (a.input(0) != b.input(0) && a.input(0)->is_allocation() && b.input(0)->is_allocation()) return false;
  return a.index() == b.index() || !a.index()->is_constant() || !b.index()->is_constant();
}

WriteSet bit_for(uint64_t key) { return WriteSet{1} << (key * 0x9e3779b97f4a7c15 >> 58); }

/// A store through `Unsafe` stays within its object, or is outside the heap if it has none.
WriteSet raw_writes(const Node& base) {
  if (base.kind != Kind::Ref) return kWritesAll;
  if (base.facts.is_null()) return 0;
  const Class* element = base.facts.type != nullptr ? base.facts.type->component : nullptr;
  if (element == nullptr || !element->is_primitive()) return kWritesAll;
  return bit_for(
      static_cast<uint64_t>(element->basic_type == BasicType::Boolean ? BasicType::Byte : element->basic_type));
}

}  // namespace

WriteSet bit_of(const Node& access) {
  return bit_for(access.field != nullptr ? compress(access.field) : static_cast<uint64_t>(access.type));
}

WriteSet writes_of(const Node& node) {
  switch (node.op) {
    case Op::Store:
      if (node.is_ordered) return kWritesAll;
      if (node.aliasing == Aliasing::Raw) return raw_writes(*node.input(0));
      return is_tracked(node) ? bit_of(node) : 0;
    case Op::Load: return node.is_ordered ? kWritesAll : 0;
    case Op::CallLeaf: return node.is_ordered ? kWritesAll : node.type != BasicType::Void ? bit_of(node) : 0;
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::CompareAndSet:
    case Op::CompareAndExchange:
    case Op::Fence:
    case Op::VectorLoop:
    case Op::Call:
    case Op::CallRoutine:
    case Op::Step:
    case Op::MonitorEnter: return kWritesAll;
    default: return 0;
  }
}

Node* KnownMemory::find(const Node& access) const {
  if (!is_tracked(access)) return nullptr;
  for (const Entry& entry : entries_) {
    if (same_place(*entry.access, access)) return Input(entry.value);
  }
  return nullptr;
}

void KnownMemory::apply(Node& node) {
  if (!is_tracked(node)) return forget(writes_of(node));
  if (node.op == Op::Store) std::erase_if(entries_, [&](const Entry& entry) { return may_alias(*entry.access, node); });
  if (entries_.size() == kCapacity) entries_.erase(entries_.begin());
  entries_.push_back({&node, node.op == Op::Store ? node.value() : &node});
}

void KnownMemory::forget(WriteSet writes) {
  if (writes != 0) std::erase_if(entries_, [&](const Entry& entry) { return (bit_of(*entry.access) & writes) != 0; });
}

void KnownMemory::intersect(const KnownMemory& other) {
  std::erase_if(entries_, [&](const Entry& entry) { return other.find(*entry.access) != Input(entry.value); });
}

}  // namespace heddle::runtime::jit
