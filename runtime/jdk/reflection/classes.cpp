// What java.lang.Class asks about a class itself.

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

using classfile::AttributeKind;

constinit KnownField<Object*> class_name{"java/lang/Class", "name"};
constinit KnownField<int32_t> kept_modifiers{"java/lang/Class", "vmModifiers"};
constinit KnownField<Object*> class_signers{"java/lang/Class", "signers"};
constinit KnownField<Object*> class_domain{"java/lang/Class", "protectionDomain"};

Class* for_name(Thread& thread, Handle name_string, bool should_initialise, Handle loader, Handle /*caller*/) {
  const std::string given = to_modified_utf8(require_non_null(thread, name_string).get());
  const std::string name = slashed(given);
  const bool legal = given.find('/') == std::string::npos && classfile::is_class_name(name);
  Class* type = legal ? try_load_class(thread, loader_of(thread, loader), name) : nullptr;
  if (type == nullptr) {
    throw_new(thread, "java/lang/ClassNotFoundException", "{}", given.find('/') == std::string::npos ? name : given);
  }
  if (should_initialise && type->file != nullptr) initialise(thread, *type);
  return type;
}

Class* primitive_named(Thread& thread, Handle name_string) {
  const std::string name = to_modified_utf8(require_non_null(thread, name_string).get());
  for (const char descriptor : std::string_view("ZBCSIJFDV")) {
    Class& type = primitive_class(BasicType{descriptor});
    if (type.name == name) return &type;
  }
  throw_new(thread, "java/lang/ClassNotFoundException", "{}", name);
}

Object* init_class_name(Thread& thread, Class& type) {
  Object* name = intern(thread, external_name(type));
  class_name.set(type.mirror(), name);
  return name;
}

classfile::Attributes attributes_of(const Class& type) {
  return type.file == nullptr ? classfile::Attributes() : type.file->attributes;
}

template <AttributeKind Kind>
Array* raw_attribute(Thread& thread, Class& type) {
  return attribute_bytes(thread, attributes_of(type), Kind);
}

Object* signature_of(Thread& thread, Class& type) {
  return type.file == nullptr ? nullptr : generic_signature(thread, type, type.file->attributes);
}

Object* signers_of(Thread& thread, Class& type) {
  const Local signers(thread, class_signers.get(type.mirror()));
  return signers ? clone_object(thread, signers) : nullptr;
}

void set_signers(Class& type, Object* signers) {
  if (type.file != nullptr) class_signers.set(type.mirror(), signers);
}

Object* domain_of(Class& type) { return type.is_array() ? nullptr : class_domain.get(type.mirror()); }

int32_t access_flags(Class& type) { return type.access; }

int32_t file_version(Class& type) {
  const classfile::ClassFile* file = type.element().file;
  return file == nullptr ? classfile::major_version_of(jdk().version) : file->minor_version << 16 | file->major_version;
}

/// Each reflective construction asks, and the answer takes a search of the class file. So the mirror keeps it.
int32_t modifiers_of(Class& type) {
  constexpr int32_t kKnown = 1 << 16;
  if (kept_modifiers.get(type.mirror()) == 0) kept_modifiers.set(type.mirror(), class_modifiers(type) | kKnown);
  return kept_modifiers.get(type.mirror()) & ~kKnown;
}

bool instance_test(Class& type, Object* object) { return is_instance(object, type); }
bool assignable_from(Class& type, Class& other) { return other.is_subtype_of(type); }
bool interface_test(Class& type) { return type.is_interface(); }
bool array_test(Class& type) { return type.is_array(); }
bool primitive_test(Class& type) { return type.is_primitive(); }
bool hidden_test(Class& type) { return type.is_hidden; }
bool record_test(Class& type) { return type.file != nullptr && type.is_record(); }
Class* superclass_of(Class& type) { return type.is_interface() ? nullptr : type.super; }
Array* interfaces_of(Thread& thread, Class& type) { return mirror_array(thread, type.interfaces); }

}  // namespace

void add_class_natives() {
  add_natives("java/lang/Class",
              {
                  nothing("registerNatives"),
                  native<for_name>("forName0"),
                  native<primitive_named>("getPrimitiveClass"),
                  native<init_class_name>("initClassName"),
                  leaf<instance_test>("isInstance"),
                  native<assignable_from>("isAssignableFrom"),
                  leaf<hidden_test>("isHidden"),
                  leaf<record_test>("isRecord0"),
                  leaf<superclass_of>("getSuperclass"),
                  native<interfaces_of>("getInterfaces0"),
                  native<signature_of>("getGenericSignature0"),
                  native<raw_attribute<AttributeKind::RuntimeVisibleAnnotations>>("getRawAnnotations"),
                  native<raw_attribute<AttributeKind::RuntimeVisibleTypeAnnotations>>("getRawTypeAnnotations"),
                  leaf<file_version>("getClassFileVersion0"),
                  leaf<access_flags>("getClassAccessFlagsRaw0"),
              });
  if (!jdk().has_modifiers_in_mirror) {
    add_natives("java/lang/Class", {
                                       leaf<interface_test>("isInterface"),
                                       leaf<array_test>("isArray"),
                                       leaf<primitive_test>("isPrimitive"),
                                       leaf<modifiers_of>("getModifiers"),
                                       native<signers_of>("getSigners"),
                                       leaf<set_signers>("setSigners"),
                                       leaf<domain_of>("getProtectionDomain0"),
                                   });
    add_natives("java/security/AccessController", {native<domain_of>("getProtectionDomain")});
  }
  add_natives("jdk/internal/reflect/Reflection", {native<access_flags>("getClassAccessFlags")});
}

}  // namespace heddle::runtime
