#include "runtime/classes/derivation.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/classes/access.hpp"
#include "runtime/classes/host.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/layout.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "threading/native.hpp"

namespace heddle::runtime {

/// A class whose supertypes are being loaded. They form a list on the fiber's stack.
struct Definition {
  Definition(Mutator& self, const Loader& loader, std::string_view name)
      : self(self), loader(loader), name(name), outer(std::exchange(self.defining, this)) {}
  Definition(const Definition&) = delete;
  ~Definition() { self.defining = outer; }

  Mutator& self;
  const Loader& loader;
  std::string_view name;
  const Definition* outer;
};

namespace {

constexpr std::string_view kIncompatible = "java/lang/IncompatibleClassChangeError";

const classfile::ClassFile& read(Mutator& self, Unit& unit, std::span<const uint8_t> bytes, bool trusted,
                                 std::string_view name) {
  classfile::ReadOptions options;
  options.trusted = trusted;
  options.max_major_version = classfile::major_version_of(jdk().version);
  options.enable_preview = trusted || loading_config().enable_preview;
  if (!name.empty()) options.expected_name = name;

  std::string_view error_class;
  std::string message;
  try {
    const classfile::ClassFile* file = nullptr;
    threading::outside_safepoints(self, [&] { file = &classfile::read_class(bytes, unit.file_arena(), options); });
    return *file;
  } catch (const classfile::FormatError& error) {
    error_class = dynamic_cast<const classfile::UnsupportedVersion*>(&error) ? "java/lang/UnsupportedClassVersionError"
                  : dynamic_cast<const classfile::NotAClass*>(&error)        ? "java/lang/NoClassDefFoundError"
                                                                             : "java/lang/ClassFormatError";
    message = error.what();
  }
  throw_new(self, error_class, "{}", message);
}

std::string_view choose_name(Mutator& self, Class& type, const DefineRequest& request) {
  const std::string_view declared = type.file->name;
  const std::string_view name = request.name.empty() ? declared : request.name;
  if (!request.hidden && name != declared) {
    const bool expected_first = jdk().wrong_name_starts_with_expected;
    throw_new(self, "java/lang/NoClassDefFoundError", "{} (wrong name: {})", expected_first ? name : declared,
              expected_first ? declared : name);
  }
  if (name.starts_with("java/") && !type.loader->is_privileged()) {
    throw_new(self, "java/lang/SecurityException", "Prohibited package name: {}", dotted(package_of(name)));
  }
  if (!request.hidden) return declared;
  HEDDLE_SAVED static std::atomic<uint64_t> hidden_classes = 0;
  return type.unit->arena().copy(fmt::format("{}+0x{:016x}", name, ++hidden_classes));
}

void load_supertypes(Mutator& self, Class& type) {
  for (const Definition* outer = self.defining; outer != nullptr; outer = outer->outer) {
    if (&outer->loader == type.loader && outer->name == type.name) {
      throw_new(self, "java/lang/ClassCircularityError", "{}", type.name);
    }
  }
  if (self.defining != nullptr) check_native_stack(self);
  const Definition definition(self, *type.loader, type.name);
  type.interfaces = type.unit->arena().make_array<Class*>(type.file->interfaces.size());
  for (size_t i = 0; i < type.interfaces.size(); i++) {
    type.interfaces[i] = &load_class(self, *type.loader, type.pool().class_name(type.file->interfaces[i]));
  }
  if (!type.file->super_name.empty()) type.super = &load_class(self, *type.loader, type.file->super_name);
}

bool permits(const Class& super, const Class& type) {
  const auto permitted = permitted_subclasses(*super.file);
  if (!permitted) return true;
  if (super.package->module != type.package->module) return false;
  if (!type.is_public() && super.package != type.package) return false;
  return std::any_of(permitted->begin(), permitted->end(),
                     [&](uint16_t index) { return super.pool().class_name(index) == type.name; });
}

void check_superclass(Mutator& self, const Class& type, Class& super) {
  const auto fail = [&](fmt::string_view message) {
    throw_new(self, kIncompatible, fmt::runtime(message), external_name(type), external_name(super));
  };
  if (super.is_interface()) fail("class {} has interface {} as super class");
  if (super.is_final()) fail("class {} cannot inherit from final class {}");
  if (!permits(super, type)) fail("class {} cannot inherit from sealed class {}");
  check_supertype_access(self, type, super);
}

void check_superinterface(Mutator& self, const Class& type, Class& super) {
  if (!super.is_interface()) {
    throw_new(self, kIncompatible, "class {} can not implement {}, because it is not an interface ({})",
              external_name(type), external_name(super), describe_origin(super));
  }
  if (!permits(super, type)) {
    throw_new(self, kIncompatible, "class {} cannot {} sealed interface {}", external_name(type),
              type.is_interface() ? "extend" : "implement", external_name(super));
  }
  check_supertype_access(self, type, super);
}

void check_final_methods(Mutator& self, const Class& type) {
  for (const Class* super = type.super; super != nullptr; super = super->super) {
    for (const Method& inherited : super->methods) {
      if (!inherited.is_final() || inherited.is_static() || !is_inherited_in(inherited, *type.package)) continue;
      const Method* own = type.declared_method(inherited.name, inherited.descriptor);
      if (own == nullptr || own->is_static() || own->is_private()) continue;
      throw_new(self, kIncompatible, "class {} overrides final method {}.{}{}", external_name(type),
                external_name(*super), inherited.name, inherited.descriptor);
    }
  }
}

}  // namespace

Class& derive_class(Mutator& self, Loader& loader, Unit& unit, std::span<const uint8_t> bytes, bool trusted,
                    const DefineRequest& request) {
  const classfile::ClassFile& file = read(self, unit, bytes, trusted, request.name);
  auto& type = unit.arena().make<Class>();
  type.file = &file;
  type.loader = &loader;
  type.unit = &unit;
  type.owner = unit.is_permanent() ? nullptr : &unit;
  type.access = file.access;
  type.resolved = unit.arena().make_array<std::atomic<uint32_t>>(file.pool.size()).data();
  type.is_hidden = request.hidden;
  if (request.hidden) type.nest_host = request.nest_host != nullptr ? request.nest_host : &type;
  type.name = choose_name(self, type, request);
  type.package = &loader.package(package_of(type.name), loader.unnamed_module());

  load_supertypes(self, type);
  lay_out_supertypes(type);
  if (!trusted) {
    if (type.super != nullptr) check_superclass(self, type, *type.super);
    for (Class* interface : type.interfaces) check_superinterface(self, type, *interface);
  }
  threading::outside_safepoints(self, [&] { lay_out_members(type); });
  if (!trusted) check_final_methods(self, type);
  create_mirror(self, type, request);
  return type;
}

}  // namespace heddle::runtime
