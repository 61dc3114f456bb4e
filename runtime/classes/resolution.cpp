#include "runtime/classes/resolution.hpp"

#include <algorithm>

#include "runtime/classes/access.hpp"
#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/host.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"

namespace heddle::runtime {
namespace {

std::string_view visibility(const Member& member) {
  return member.is_protected() ? "protected " : member.is_private() ? "private " : "";
}

void constrain(Mutator& self, const Class& caller, const Member& member, std::string_view kind) {
  const Class& holder = *member.holder;
  const std::string_view name = constrain_descriptor(member.descriptor, *caller.loader, *holder.loader);
  if (name.empty()) return;
  throw_new(self, "java/lang/LinkageError",
            "loader constraint violation: when resolving {0} '{1}.{2}' the class loader {3} of the current class, {4}, "
            "and the class loader {5} for the {0}'s defining class, {1}, have different Class objects for the type {6} "
            "used in the signature ({7})",
            kind, external_name(holder), member.name, caller.loader->description(), external_name(caller),
            holder.loader->description(), dotted(name), describe_origins(caller, holder));
}

Class& load_for(Mutator& self, Class& caller, std::string_view name) {
  // A hidden class has no name by which a loader could find it, yet it refers to itself by one.
  if (name == caller.file->name) return caller;
  Class& type = load_class(self, *caller.loader, name);
  check_access(self, caller, type);
  return type;
}

}  // namespace

Field* find_field(Class& type, std::string_view name, std::string_view descriptor) {
  if (Field* field = type.declared_field(name, descriptor)) return field;
  for (Class* interface : type.interfaces) {
    if (Field* field = find_field(*interface, name, descriptor)) return field;
  }
  return type.super != nullptr ? find_field(*type.super, name, descriptor) : nullptr;
}

Method* find_method(Class& type, std::string_view name, std::string_view descriptor) {
  if (Method* own = type.declared_method(name, descriptor); own != nullptr || name.starts_with('<')) return own;
  for (const Class* super = type.super; super != nullptr; super = super->super) {
    Method* method = super->declared_method(name, descriptor);
    if (method != nullptr && (!type.is_interface() || (method->is_public() && !method->is_static()))) return method;
  }
  const std::vector<Method*> inherited = most_specific_methods(type, name, descriptor);
  if (inherited.empty()) return nullptr;
  const auto concrete = std::find_if(inherited.begin(), inherited.end(), [](Method* m) { return !m->is_abstract(); });
  return concrete != inherited.end() ? *concrete : inherited.front();
}

Method* find_polymorphic_method(Class& type, std::string_view name) {
  if (type.name != "java/lang/invoke/MethodHandle" && type.name != "java/lang/invoke/VarHandle") return nullptr;
  for (Method& method : type.methods) {
    if (method.name == name && method.is_native() && (method.access & classfile::kAccVarargs) != 0) return &method;
  }
  return nullptr;
}

Field& resolve_field(Mutator& self, Class* caller, Class& type, std::string_view name, std::string_view descriptor) {
  Field* field = find_field(type, name, descriptor);
  if (field == nullptr) {
    if (!jdk().describes_missing_fields) throw_new(self, "java/lang/NoSuchFieldError", "{}", name);
    throw_new(self, "java/lang/NoSuchFieldError", "Class {} does not have member field '{} {}'", external_name(type),
              source_name(descriptor), name);
  }
  if (caller == nullptr) return *field;
  if (!can_access(self, *caller, type, *field)) {
    throw_new(self, "java/lang/IllegalAccessError", "class {} tried to access {}field {}.{} ({})",
              external_name(*caller), visibility(*field), external_name(*field->holder), name,
              describe_origins(*caller, *field->holder));
  }
  constrain(self, *caller, *field, "field");
  return *field;
}

Method& resolve_method(Mutator& self, Class* caller, Class& type, std::string_view name, std::string_view descriptor,
                       bool expect_interface) {
  if (type.is_interface() != expect_interface) {
    throw_new(self, "java/lang/IncompatibleClassChangeError", "Found {} {}, but {} was expected",
              expect_interface ? "class" : "interface", external_name(type), expect_interface ? "interface" : "class");
  }
  Method* method = find_polymorphic_method(type, name);
  if (method == nullptr) method = find_method(type, name, descriptor);
  if (method == nullptr) {
    throw_new(self, "java/lang/NoSuchMethodError", "'{}'", method_name(external_name(type), name, descriptor));
  }
  if (caller == nullptr) return *method;
  if (!can_access(self, *caller, type, *method)) {
    throw_new(self, "java/lang/IllegalAccessError", "class {} tried to access {}{}method '{}' ({})",
              external_name(*caller), method->is_abstract() ? "abstract " : "", visibility(*method),
              method_name(*method), describe_origins(*caller, *method->holder));
  }
  constrain(self, *caller, *method, "method");
  return *method;
}

Class& resolve_class(Mutator& self, Class& caller, uint16_t index) {
  return resolve_once<Class>(self, caller, caller.resolved[index],
                             [&]() -> Class& { return load_for(self, caller, caller.pool().class_name(index)); });
}

Field& resolve_field(Mutator& self, Class& caller, uint16_t index) {
  return resolve_once<Field>(self, caller, caller.resolved[index], [&]() -> Field& {
    const classfile::MemberRef member = caller.pool().member_ref(index);
    return resolve_field(self, &caller, resolve_class(self, caller, member.class_index), member.name,
                         member.descriptor);
  });
}

Method& resolve_method(Mutator& self, Class& caller, uint16_t index) {
  return resolve_once<Method>(self, caller, caller.resolved[index], [&]() -> Method& {
    const classfile::MemberRef member = caller.pool().member_ref(index);
    return resolve_method(self, &caller, resolve_class(self, caller, member.class_index), member.name,
                          member.descriptor, caller.pool().tag(index) == classfile::Tag::InterfaceMethodref);
  });
}

void rethrow_if_failed(Mutator& self, Class& caller, const void* site) {
  if (const Ref* error = caller.unit->failure_of(site)) throw_object(self, repeat_throwable(self, Handle(error)));
}

void fail_resolution(Mutator& self, Class& caller, const void* site) {
  if (pending_is(self, "java/lang/LinkageError")) caller.unit->record_failure(site, self.pending_exception.get());
  throw JavaException{};
}

}  // namespace heddle::runtime
