#include "runtime/classfile/edit/open_types.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::classfile {
namespace {

constexpr size_t kMostJoinMembers = size_t{1} << 21;

Type reference(uint32_t payload) { return Type(Type::Kind::Reference, payload); }

}  // namespace

OpenTypes::Join* OpenTypes::join_of(Type type) {
  const auto found = joins_.find(type.payload());
  return found == joins_.end() ? nullptr : &found->second;
}

bool OpenTypes::is_subtype(Type from, Type to) {
  if (!is_class(from) || !is_class(to) || to == object()) return TypeTable::is_subtype(from, to);
  if (Join* joined = join_of(from)) {
    joined->uses.insert(to.payload());
    return true;
  }
  if (TypeTable::is_subtype(from, to)) return true;
  // A missing target may be an interface, and a missing ancestor may extend the target.
  const Class missing = index_.is_missing(load(to)) ? load(to) : index_.missing_ancestor(load(from));
  if (missing == nullptr) return false;
  index_.take_on_trust(missing);
  trusted_subtypes_.emplace(from.payload(), to.payload());
  return true;
}

Type OpenTypes::merge(Type a, Type b) {
  if (a == b || !is_class(a) || !is_class(b) || a == object() || b == object()) return TypeTable::merge(a, b);
  if (join_of(a) != nullptr || join_of(b) != nullptr) return join(a, b);
  const Type common = TypeTable::merge(a, b);
  if (common != object() || index_.is_interface(load(a)) || index_.is_interface(load(b))) return common;
  const bool is_certain = index_.missing_ancestor(load(a)) == nullptr && index_.missing_ancestor(load(b)) == nullptr;
  return is_certain ? common : join(a, b);
}

Type OpenTypes::join(Type a, Type b) {
  Types members;
  for (const Type side : {a, b}) {
    const Join* joined = join_of(side);
    members.merge(joined != nullptr ? Types(joined->members) : Types{side.payload()});
  }
  Type& result = by_members_[members];
  if (result == kTop) {
    members_held_ += members.size();
    if (members_held_ > kMostJoinMembers) violate("Too many missing classes meet here");
    names_.push_back(fmt::format("{}|{}{}", name_of(reference(*members.begin())), members.size() > 2 ? "...|" : "",
                                 name_of(reference(*members.rbegin()))));
    result = add({.name = names_.back()});
    joins_.emplace(result.payload(), Join{std::move(members)});
  }
  for (const Type side : {a, b}) {
    if (Join* joined = join_of(side)) joined->wider.insert(result.payload());
  }
  return result;
}

OpenTypes::Types OpenTypes::uses_of(Type type) {
  Types uses;
  Types seen{type.payload()};
  for (std::vector<uint32_t> pending{type.payload()}; !pending.empty();) {
    const Join& next = joins_.at(pending.back());
    pending.pop_back();
    uses.insert(next.uses.begin(), next.uses.end());
    for (const uint32_t wider : next.wider) {
      if (seen.insert(wider).second) pending.push_back(wider);
    }
  }
  // Any object passes for an interface.
  std::erase_if(uses, [&](uint32_t use) {
    return index_.is_interface(load(reference(use))) || is_named_by(reference(use), Tag::InterfaceMethodref);
  });
  return uses;
}

bool OpenTypes::is_named_by(Type type, Tag member_tag) const {
  const std::string name = name_of(type);
  for (size_t i = 1; i < pool_.size(); ++i) {
    if (pool_.tag(i) == member_tag && pool_.class_name(pool_.first_u2(i)) == name) return true;
  }
  return false;
}

bool OpenTypes::is_surely_subtype(Type from, Type to, const Join& join) {
  if (from == to || join.members.contains(from.payload()) || is_subclass(load(from), load(to))) return true;
  if (trusted_subtypes_.contains({from.payload(), to.payload()})) return true;
  // Two classes with a common subclass are in one line of descent, and `from` is not above a class whose line is known.
  const bool is_no_interface = !index_.is_missing(load(from)) || is_named_by(from, Tag::Methodref);
  return is_no_interface && index_.missing_ancestor(load(to)) == nullptr && !is_subclass(load(to), load(from));
}

Type OpenTypes::settle(Type type) {
  if (element_kind(type) == BasicType::Object) return array_of(settle(component(type)));
  Join* joined = is_class(type) ? join_of(type) : nullptr;
  if (joined == nullptr) return type;
  if (joined->settled != kTop) return joined->settled;

  const Types uses = uses_of(type);
  if (uses.empty()) return joined->settled = object();
  for (const uint32_t use : uses) {
    const auto is_above = [&](uint32_t other) { return is_surely_subtype(reference(use), reference(other), *joined); };
    if (std::all_of(uses.begin(), uses.end(), is_above)) return joined->settled = reference(use);
  }
  Class missing = nullptr;
  for (const uint32_t member : joined->members) {
    if (missing == nullptr) missing = index_.missing_ancestor(load(reference(member)));
  }
  throw Violation(fmt::format("the stack map for {} depends on the class {}, which is not on the class path",
                              name_of(type), index_.name(missing)));
}

}  // namespace heddle::classfile
