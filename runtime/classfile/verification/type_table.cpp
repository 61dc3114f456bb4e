#include "runtime/classfile/verification/type_table.hpp"

#include <fmt/core.h>

#include "runtime/classfile/names.hpp"

namespace heddle::classfile {

using Kind = Type::Kind;

TypeTable::TypeTable(const ClassFile& file, ClassHierarchy& hierarchy)
    : pool_(file.pool),
      hierarchy_(hierarchy),
      by_constant_(file.pool.size()),
      object_(named(kObjectName)),
      throwable_(named("java/lang/Throwable")),
      current_(named(hierarchy.name(hierarchy.current()))) {
  entries_[current_.payload()].loaded = hierarchy.current();
  if (entries_[current_.payload()].name == file.name) return;
  // A hidden class has been renamed. Its `Class` constants still mean it, but its descriptors mean another class.
  for (uint16_t index = 1; index < pool_.size(); ++index) {
    if (pool_.tag(index) == Tag::Class && pool_.class_name(index) == file.name) by_constant_[index] = current_;
  }
}

Type TypeTable::add(const Entry& entry) {
  entries_.push_back(entry);
  return Type(Kind::Reference, entries_.size() - 1);
}

Type TypeTable::named(std::string_view name) {
  Type& type = by_name_[name];
  if (type == kTop) type = add({.name = name});
  return type;
}

Type TypeTable::of_class_constant(uint16_t index) {
  if (by_constant_[index] == kTop) {
    const std::string_view name = pool_.class_name(index);
    by_constant_[index] = name.starts_with('[') ? of_descriptor(name) : named(name);
  }
  return by_constant_[index];
}

Type TypeTable::of_descriptor(std::string_view descriptor) {
  if (!is_reference(basic_type(descriptor))) return Type::of(descriptor.front());
  size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  const bool primitive = basic_type(element) != BasicType::Object;
  Type type = primitive ? primitive_array(basic_type(element)) : named(class_name_of(element));
  for (dimensions -= primitive ? 1 : 0; dimensions > 0; --dimensions) type = array_of(type);
  return type;
}

Type TypeTable::array_of(Type component) {
  if (entries_[component.payload()].array == kTop) {
    const Type array = add({.name = {}, .element = BasicType::Object, .component = component});
    entries_[component.payload()].array = array;
  }
  return entries_[component.payload()].array;
}

Type TypeTable::primitive_array(BasicType element) {
  Type& type = primitive_arrays_[element];
  if (type == kTop) type = add({.name = {}, .element = element});
  return type;
}

Type TypeTable::of_class(Class type) {
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].loaded == type) return Type(Kind::Reference, i);
  }
  // Outside `java.*`, the current loader may know another class by this name, so the name cannot stand for the type.
  const std::string_view name = hierarchy_.name(type);
  const Type result = name.starts_with("java/") ? named(name) : add({.name = name});
  entries_[result.payload()].loaded = type;
  return result;
}

TypeTable::Class TypeTable::load(Type type) {
  Entry& entry = entries_[type.payload()];
  if (entry.loaded == nullptr) entry.loaded = hierarchy_.load(entry.name);
  return entry.loaded;
}

BasicType TypeTable::element_kind(Type type) const {
  return type.kind() == Kind::Reference ? entries_[type.payload()].element : BasicType::Void;
}

bool TypeTable::is_subclass(Class type, Class ancestor) {
  while (type != nullptr && type != ancestor) type = hierarchy_.superclass(type);
  return type != nullptr;
}

bool TypeTable::is_subtype(Type from, Type to) {
  if (to.kind() != Kind::Reference) return false;
  if (from.kind() != Kind::Reference) return from == kNull;
  if (to == object_) return true;
  if (element_kind(to) != BasicType::Void) {
    return element_kind(to) == BasicType::Object && element_kind(from) == BasicType::Object &&
           is_assignable(component(from), component(to));
  }
  if (element_kind(from) != BasicType::Void) {
    const std::string_view name = entries_[to.payload()].name;
    return name == "java/lang/Cloneable" || name == "java/io/Serializable";
  }
  const Class target = load(to);
  return hierarchy_.is_interface(target) || is_subclass(load(from), target);
}

Type TypeTable::merge(Type a, Type b) {
  if (a == b || (a.kind() == Kind::Reference && b == kNull)) return a;
  if (a == kNull && b.kind() == Kind::Reference) return b;
  if (a.kind() != Kind::Reference || b.kind() != Kind::Reference) return kTop;
  if (element_kind(a) == BasicType::Object && element_kind(b) == BasicType::Object) {
    return array_of(merge(component(a), component(b)));
  }
  if (a == object_ || b == object_ || element_kind(a) != BasicType::Void || element_kind(b) != BasicType::Void) {
    return object_;
  }
  Class common = load(a);
  if (hierarchy_.is_interface(common)) return object_;
  const Class other = load(b);
  if (is_subclass(other, common)) return a;
  while (common != nullptr && !is_subclass(other, common)) common = hierarchy_.superclass(common);
  return common != nullptr ? of_class(common) : object_;
}

bool TypeTable::may_access_on(Type receiver, const MemberRef& member) {
  if (receiver == current_ || receiver == kNull) return true;
  const std::string_view owner_name = pool_.class_name(member.class_index);
  Class owner = hierarchy_.superclass(load(current_));
  while (owner != nullptr && hierarchy_.name(owner) != owner_name) owner = hierarchy_.superclass(owner);
  if (owner == nullptr || !hierarchy_.is_protected_in_other_package(owner, member.name, member.descriptor)) return true;
  // An array's `clone` is public, and old compilers name it as `Object`'s.
  if (element_kind(receiver) != BasicType::Void) return owner_name == kObjectName && member.name == "clone";
  return receiver != object_ && is_assignable(receiver, current_);
}

std::string TypeTable::name_of(Type type) const {
  const Entry& entry = entries_[type.payload()];
  if (entry.element == BasicType::Void) return std::string(entry.name);
  if (entry.element != BasicType::Object) return {'[', static_cast<char>(entry.element)};
  const std::string inner = name_of(entry.component);
  return element_kind(entry.component) == BasicType::Void ? fmt::format("[L{};", inner) : fmt::format("[{}", inner);
}

std::string TypeTable::describe(Type type) const {
  switch (type.kind()) {
    case Kind::Top: return "top";
    case Kind::Int: return "integer";
    case Kind::Float: return "float";
    case Kind::Long: return "long";
    case Kind::LongHigh: return "long_2nd";
    case Kind::Double: return "double";
    case Kind::DoubleHigh: return "double_2nd";
    case Kind::ReturnAddress: return "returnAddress";
    case Kind::Uninitialized: return fmt::format("uninitialized {}", type.payload());
    case Kind::UninitializedThis: return "uninitializedThis";
    case Kind::Null: return "null";
    default: return fmt::format("'{}'", name_of(type));
  }
}

}  // namespace heddle::classfile
