#include "runtime/classfile/edit/class_index.hpp"

#include "runtime/classfile/edit/load.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

size_t member_key(std::string_view name, std::string_view descriptor) {
  const std::hash<std::string_view> hash;
  return hash(name) * 31 + hash(descriptor);
}

std::string_view package_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }

[[noreturn]] void reject_cycle(const std::string& name) { throw AssemblyError({}, name + " is its own superclass"); }

}  // namespace

template <typename Definition>
ClassIndex::Summary ClassIndex::summarise(const Definition& definition) {
  Summary result{std::string(definition.name), std::string(definition.super_name),
                 (definition.access & kAccInterface) != 0};
  for (const auto* members : {&definition.fields, &definition.methods}) {
    for (const auto& member : *members)
      result.members.emplace_back(member_key(member.name, member.descriptor), member.access);
  }
  return result;
}

void ClassIndex::add(const ClassDef& definition) {
  classes_.emplace(definition.name, summarise(definition));
  used_as_interfaces_.insert(definition.interfaces.begin(), definition.interfaces.end());
  for_each_op(definition, [&](const Op& op) {
    if (op.constant.tag == Tag::InterfaceMethodref) used_as_interfaces_.insert(op.constant.owner);
  });
}

void ClassIndex::set_current(const ClassFile& file) {
  current_ = summarise(file);
  if (!file.super_name.empty()) current_.super = &summary(load(file.super_name));
  for (const Summary* above = current_.super; above != nullptr; above = above->super) {
    if (above->name == current_.name) reject_cycle(current_.name);
  }
}

ClassIndex::Summary& ClassIndex::find(std::string_view name) {
  if (const auto known = classes_.find(name); known != classes_.end()) return known->second;
  Summary result{std::string(name), {}, used_as_interfaces_.contains(name), name != kObjectName};
  if (const auto bytes = finder_ ? finder_(name) : std::nullopt) {
    std::pmr::monotonic_buffer_resource arena;
    try {
      const ClassFile& file = read_any_class(*bytes, arena);
      if (file.name == name) result = summarise(file);
    } catch (const FormatError& error) {
      throw AssemblyError({}, "cannot read the class " + result.name + ": " + error.what());
    }
  }
  return classes_.emplace(name, std::move(result)).first->second;
}

ClassHierarchy::Class ClassIndex::load(std::string_view name) {
  Summary& result = find(name);
  std::set<Summary*> chain;
  for (Summary* next = &result; !next->linked && !next->super_name.empty();) {
    if (!chain.insert(next).second) reject_cycle(next->name);
    Summary* above = &find(next->super_name);
    next->super = above;
    next = above;
  }
  for (Summary* link : chain) link->linked = true;
  return &result;
}

ClassHierarchy::Class ClassIndex::superclass(Class type) {
  // The current class hides any other of its name, such as the one that it is about to replace.
  const Summary* above = summary(type).super;
  return above != nullptr && above->name == current_.name ? &current_ : above;
}

ClassHierarchy::Class ClassIndex::missing_ancestor(Class type) {
  while (const Class above = superclass(type)) type = above;
  return is_missing(type) ? type : nullptr;
}

bool ClassIndex::is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) {
  const size_t wanted = member_key(name, descriptor);
  for (const Summary* owner = &summary(type); owner != nullptr; owner = owner->super) {
    for (const auto& [key, access] : owner->members) {
      if (key == wanted) return (access & kAccProtected) != 0 && package_of(owner->name) != package_of(current_.name);
    }
  }
  return false;
}

}  // namespace heddle::classfile
