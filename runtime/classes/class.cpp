#include "runtime/classes/class.hpp"

#include <algorithm>
#include <functional>

namespace heddle::runtime {
namespace {

template <typename T, typename Predicate>
T* first_where(std::span<T> members, Predicate matches) {
  const auto found = std::find_if(members.begin(), members.end(), matches);
  return found == members.end() ? nullptr : &*found;
}

}  // namespace

bool Field::is_trusted_final() const { return is_final() && (is_static() || holder->is_hidden || holder->is_record()); }

bool Class::is_record() const {
  return is_final() && super != nullptr && super->name == "java/lang/Record" && file != nullptr &&
         find_attribute(file->attributes, classfile::AttributeKind::Record) != nullptr;
}

Class& Class::element() {
  Class* type = this;
  while (type->component != nullptr) type = type->component;
  return *type;
}

Field* Class::declared_field(std::string_view name, std::string_view descriptor) const {
  return first_where(fields, [&](const Field& field) {
    return field.name == name && field.descriptor == descriptor && !field.is_injected();
  });
}

Field* Class::declared_field(std::string_view name) const {
  return first_where(fields, [&](const Field& field) { return field.name == name; });
}

Method* Class::declared_method(std::string_view name, std::string_view descriptor) const {
  return first_where(methods,
                     [&](const Method& method) { return method.name == name && method.descriptor == descriptor; });
}

bool Class::is_secondary_subtype_of(const Class& other) const {
  if (other.is_interface()) {
    for (const InterfaceEntry& entry : all_interfaces) {
      if (entry.interface == &other) return true;
    }
    return false;
  }
  if (other.component != nullptr) return component != nullptr && component->is_subtype_of(*other.component);
  for (const Class* type = super; type != nullptr; type = type->super) {
    if (type == &other) return true;
  }
  return false;
}

uint8_t wide_arguments_of(std::string_view descriptor, bool is_static) {
  uint8_t wide = 0;
  uint8_t bit = is_static ? 1 : 2;
  for (const std::string_view parameter : classfile::parameters(descriptor)) {
    if (slot_count(value_type(parameter)) == 2) wide |= bit;
    bit <<= 1;
  }
  return wide;
}

uint32_t signature_hash(std::string_view name, std::string_view descriptor) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(name) + descriptor.size());
}

unsigned size_of(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return 1;
    case BasicType::Char:
    case BasicType::Short: return 2;
    case BasicType::Long:
    case BasicType::Double: return 8;
    default: return 4;
  }
}

}  // namespace heddle::runtime
