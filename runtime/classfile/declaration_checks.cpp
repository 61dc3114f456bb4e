#include <fmt/core.h>

#include <bit>
#include <utility>

#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/format_checks.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

constexpr uint16_t kVisibility = kAccPublic | kAccPrivate | kAccProtected;
constexpr int kMaxArgumentSlots = 255;

bool has_any(uint16_t access, unsigned flags) { return (access & flags) != 0; }
bool has_all(uint16_t access, unsigned flags) { return (access & flags) == flags; }
bool has_one_visibility(uint16_t access) { return std::popcount(static_cast<unsigned>(access & kVisibility)) <= 1; }

/// `flags` in files of that release or later, and nothing in older ones.
unsigned since(const ClassFile& file, int release, unsigned flags) {
  return file.major_version >= major_version_of(release) ? flags : 0;
}

bool are_legal_field_flags(const ClassFile& file, uint16_t access) {
  if (!file.is_interface()) return has_one_visibility(access) && !has_all(access, kAccFinal | kAccVolatile);
  return has_all(access, kAccPublic | kAccStatic | kAccFinal) &&
         !has_any(access, kAccPrivate | kAccProtected | kAccVolatile | kAccTransient | since(file, 5, kAccEnum));
}

bool are_legal_method_flags(const ClassFile& file, const Member& method) {
  const uint16_t access = method.access;
  if (method.name == kInitializerName) return true;

  const unsigned strict = file.major_version < major_version_of(17) ? kAccStrict : 0;
  const unsigned needs_body = kAccStatic | kAccFinal | kAccNative | since(file, 5, kAccSynchronized | strict);
  if (file.is_interface() && file.major_version < major_version_of(8)) {
    return has_all(access, kAccPublic | kAccAbstract) &&
           !has_any(access, needs_body | since(file, 5, kAccPrivate | kAccProtected));
  }
  if (!has_one_visibility(access)) return false;
  if (has_any(access, kAccAbstract) && has_any(access, needs_body | kAccPrivate)) return false;
  if (file.is_interface()) {
    return has_any(access, kAccPublic | kAccPrivate) && !has_any(access, kAccFinal | kAccNative | kAccSynchronized);
  }
  return method.name != kConstructorName || !has_any(access, kAccStatic | kAccFinal | kAccSynchronized | kAccNative |
                                                                 kAccAbstract | since(file, 5, kAccBridge));
}

[[noreturn]] void reject_name(const ClassFile& file, std::string_view kind, std::string_view name) {
  throw FormatError(fmt::format("Illegal {} name \"{}\" in class {}", kind, name, file.name));
}

[[noreturn]] void reject_descriptor(const ClassFile& file, std::string_view kind, NameAndType member) {
  throw FormatError(fmt::format("{} \"{}\" in class {} has illegal signature \"{}\"", kind, member.name, file.name,
                                member.descriptor));
}

void check_supertypes(const ClassFile& file) {
  if (file.name.starts_with('[')) reject(file, "Bad class name");
  if (file.super_name.starts_with('[')) reject(file, "Bad superclass name");
  if (file.is_interface() && file.super_name != kObjectName) {
    reject(file, "Interfaces must have java.lang.Object as superclass");
  }
  if (file.name == kObjectName && !file.interfaces.empty())
    reject(file, "java.lang.Object cannot implement an interface");
  std::vector<std::string_view> names;
  for (const uint16_t index : file.interfaces) {
    names.push_back(file.pool.class_name(index));
    if (names.back().starts_with('[')) reject(file, "Bad interface name");
  }
  if (const auto* name = find_duplicate(names)) reject(file, fmt::format("Duplicate interface name \"{}\"", *name));
}

void check_field(const ClassFile& file, const Member& field) {
  if (!are_legal_field_flags(file, field.access)) {
    throw FormatError(fmt::format("Illegal field modifiers in class {}: 0x{:X}", file.name, field.access));
  }
  check_field_name_and_type(file, {field.name, field.descriptor});
}

void check_method(const ClassFile& file, const Member& method) {
  check_method_name_and_type(file, {method.name, method.descriptor});
  if (!are_legal_method_flags(file, method)) {
    throw FormatError(
        fmt::format("Method {} in class {} has illegal modifiers: 0x{:X}", method.name, file.name, method.access));
  }
  if (file.is_interface() && method.name == kConstructorName)
    reject(file, "Interface cannot have a method named <init>");

  const int argument_slots = parameter_slots(method.descriptor) + (method.is_static() ? 0 : 1);
  if (argument_slots > kMaxArgumentSlots) reject(file, "Too many arguments in method signature");
  if (has_any(method.access, kAccNative | kAccAbstract)) {
    if (method.code != nullptr) reject(file, "Code attribute in native or abstract methods");
  } else if (method.code == nullptr) {
    reject(file, "Absent Code attribute in method that is not native or abstract");
  } else if (argument_slots > method.code->max_locals) {
    reject(file, "Arguments can't fit into locals");
  }
}

void check_distinct(const ClassFile& file, std::span<const Member> members, std::string_view kind) {
  std::vector<std::pair<std::string_view, std::string_view>> keys;
  keys.reserve(members.size());
  for (const Member& member : members) keys.emplace_back(member.name, member.descriptor);
  if (const auto* key = find_duplicate(keys)) {
    reject(file, fmt::format("Duplicate {} name \"{}\" with signature \"{}\"", kind, key->first, key->second));
  }
}

}  // namespace

void check_class_flags(const ClassFile& file, uint16_t access) {
  const bool legal = has_any(access, kAccInterface)
                         ? has_any(access, kAccAbstract) && !has_any(access, since(file, 5, kAccSuper | kAccEnum))
                         : !has_any(access, since(file, 5, kAccAnnotation));
  if (!legal || has_all(access, kAccAbstract | kAccFinal)) {
    throw FormatError(fmt::format("Illegal class modifiers in class {}: 0x{:X}", file.name, access));
  }
}

void check_field_name_and_type(const ClassFile& file, NameAndType field) {
  if (!is_field_name(field.name, file.major_version)) reject_name(file, "field", field.name);
  if (!is_field_descriptor(field.descriptor, file.major_version)) reject_descriptor(file, "Field", field);
}

void check_method_name_and_type(const ClassFile& file, NameAndType method) {
  if (!is_method_name(method.name, file.major_version)) reject_name(file, "method", method.name);
  if (!is_method_descriptor(method.descriptor, file.major_version) ||
      (method.name.starts_with('<') && return_type(method.descriptor) != BasicType::Void) ||
      (method.name == kInitializerName && file.major_version >= major_version_of(7) && method.descriptor != "()V")) {
    reject_descriptor(file, "Method", method);
  }
}

void check_declarations(const ClassFile& file) {
  check_class_flags(file, file.access);
  check_supertypes(file);
  for (const Member& field : file.fields) check_field(file, field);
  for (const Member& method : file.methods) check_method(file, method);
  check_distinct(file, file.fields, "field");
  check_distinct(file, file.methods, "method");
}

}  // namespace heddle::classfile
