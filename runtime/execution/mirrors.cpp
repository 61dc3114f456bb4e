#include "runtime/execution/mirrors.hpp"

#include <mutex>

#include "runtime/classes/host.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kClass = "java/lang/Class";
constinit KnownField<uint32_t> mirror_class{kClass, "vmClass"};
constinit KnownField<Object*> mirror_token{kClass, "vmToken"};
constinit KnownField<Object*> mirror_loader{kClass, "classLoader"};
constinit KnownField<Object*> mirror_module{kClass, "module"};
constinit KnownField<Object*> mirror_component{kClass, "componentType"};
constinit KnownField<Object*> mirror_data{kClass, "classData"};
constinit KnownField<Object*> mirror_domain{kClass, "protectionDomain"};
constinit KnownField<char16_t> mirror_modifiers{kClass, "modifiers"};
constinit KnownField<bool> mirror_primitive{kClass, "primitive"};

constexpr std::string_view kLoader = "java/lang/ClassLoader";
constinit KnownField<int64_t> loader_address{kLoader, "vmLoader"};
constinit KnownField<Object*> loader_token{kLoader, "vmToken"};
constinit KnownField<Object*> loader_description{kLoader, "nameAndId"};
constinit KnownField<Object*> loader_unnamed_module{kLoader, "unnamedModule"};
constinit KnownField<Object*> loader_lock_map{kLoader, "parallelLockMap"};
constinit KnownMethod loader_load_class{kLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};
constinit KnownClass app_loader_class{"jdk/internal/loader/ClassLoaders$AppClassLoader"};
constinit KnownClass platform_loader_class{"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};

constinit KnownField<int64_t> module_address{"java/lang/Module", "vmModule"};
constinit KnownField<Object*> module_name{"java/lang/Module", "name"};
constinit KnownField<Object*> module_loader{"java/lang/Module", "loader"};

/// Until Class itself is loaded, no class can have a mirror. The boot thread alone uses this.
HEDDLE_SAVED bool mirrors_possible = false;

Loader* existing_loader(Handle object) { return reinterpret_cast<Loader*>(loader_address.get(object)); }

Loader& create_loader(Thread& thread, Handle object) {
  Object* token = new_plain_object(thread);
  static constinit threading::SpinLock creation_lock;
  const std::lock_guard guard(creation_lock);
  if (Loader* raced = existing_loader(object)) return *raced;

  const bool privileged = platform_loader_class.is_instance(object.get());
  const bool permanent = privileged || app_loader_class.is_instance(object.get());
  Object* description = loader_description.get(object);
  auto& loader = *new Loader(
      object.get(), description != nullptr ? to_modified_utf8(description) : external_name(class_of(object.get())),
      permanent, privileged);
  if (!permanent) {
    loader.make_token(token);
    loader_token.set(object, token);
  }
  if (Object* unnamed = loader_unnamed_module.get(object)) {
    identity_hash(thread, unnamed);  // Messages name the module by it.
    bind_module_object(loader.unnamed_module(), unnamed);
  }
  loader_address.set(object, reinterpret_cast<int64_t>(&loader));
  return loader;
}

void set_module_with_arrays(Class& element, Object* module_object) {
  for (Class* type = &element; type != nullptr; type = type->array_class) {
    mirror_module.set(type->mirror(), module_object);
  }
}

}  // namespace

Class& mirrored_class(Object* mirror) { return *expand<Class>(mirror_class.get(mirror)); }

void create_mirror(Mutator& self, Class& type, const DefineRequest& request) {
  if (!mirrors_possible) return;
  const Class& shape = class_class.loaded();
  for (Field& field : type.fields) {
    if (field.is_static()) field.offset += shape.instance_size + sizeof(gc::Extension);
  }
  const size_t size = gc::extended_size(shape, type.static_reference_count, type.static_raw_bytes);
  Object* mirror = allocate(static_cast<Thread&>(self), shape, size, static_cast<int32_t>(type.static_reference_count));
  type.mirror_root = type.unit->add_root(mirror);

  mirror_class.set(mirror, type.word());
  mirror_token.set(mirror, type.unit->token());
  mirror_loader.set(mirror, type.loader->object().get());
  mirror_module.set(mirror, type.package->module->object->get());
  mirror_domain.set(mirror, request.protection_domain.get());
  mirror_data.set(mirror, request.class_data.get());
  if (type.is_array()) mirror_component.set(mirror, type.component->mirror().get());
  if (jdk().has_modifiers_in_mirror) {
    mirror_modifiers.set(mirror, class_modifiers(type));
    mirror_primitive.set(mirror, type.is_primitive());
  }
}

void assign_constant_fields(Mutator& self, Class& type) {
  const classfile::ConstantPool& pool = type.pool();
  for (const Field& field : type.fields) {
    const uint16_t index = field.is_static() ? constant_value(*field.declaration) : 0;
    if (index == 0) continue;
    // A float or a double has the same bytes as the integer constant of its size.
    const uint64_t bits = field.type() == BasicType::Object
                              ? to_bits(intern(static_cast<Thread&>(self), pool.string(index)))
                          : size_of(field.type()) == 8 ? to_bits(pool.long_value(index))
                                                       : to_bits(pool.integer(index));
    write_value(type.mirror().get(), field.offset, field.type(), bits);
  }
}

void call_initialiser(Mutator& self, Method& initialiser) { call(static_cast<Thread&>(self), initialiser); }

Class* call_load_class(Mutator& self, Loader& loader, std::string_view name) {
  auto& thread = static_cast<Thread&>(self);
  const Local object(thread, loader.object().get());
  const Local binary_name(thread, new_string(thread, dotted(name)));
  std::optional<Synchronized> serial;
  if (loader_lock_map.get(object) == nullptr) serial.emplace(thread, object);
  auto* mirror = loader_load_class.call_virtual<Object*>(thread, object, binary_name);
  return mirror != nullptr ? &mirrored_class(mirror) : nullptr;
}

Loader& loader_of(Thread& thread, Handle loader_object) {
  if (!loader_object) return boot_loader();
  Loader* loader = existing_loader(loader_object);
  return loader != nullptr ? *loader : create_loader(thread, loader_object);
}

Module* module_of(Thread& thread, Handle module_object) {
  if (const int64_t address = module_address.get(module_object)) return reinterpret_cast<Module*>(address);
  if (module_name.get(module_object) != nullptr) return nullptr;
  return &loader_of(thread, Local(thread, module_loader.get(module_object))).unnamed_module();
}

void bind_module_object(Module& module, Object* module_object) {
  Unit::set_root(*module.object, module_object);
  module_address.set(module_object, reinterpret_cast<int64_t>(&module));
  // No other module can have classes before it has an object.
  if (&module != &java_base()) return;
  for (Class* type : boot_loader().classes()) set_module_with_arrays(*type, module_object);
  for (const char primitive : std::string_view("ZBCSIJFDV")) {
    set_module_with_arrays(primitive_class(BasicType{primitive}), module_object);
  }
}

uint16_t class_modifiers(Class& type) {
  using namespace classfile;
  if (type.is_array()) {
    return (class_modifiers(type.element()) & (kAccPublic | kAccProtected | kAccPrivate)) | kAccAbstract | kAccFinal;
  }
  uint16_t flags = type.access;
  if (type.file != nullptr) {
    for (const InnerClass& inner : inner_classes(*type.file)) {
      if (type.pool().class_name(inner.inner_class) == type.file->name) flags = inner.access;
    }
  }
  return flags & ~kAccSuper;
}

void load_primordial_classes(Thread& thread) {
  load_class(thread, boot_loader(), kClass);
  mirrors_possible = true;
  for (Class* type : boot_loader().classes()) create_mirror(thread, *type, {});
  create_primitive_classes(thread);
  load_class(thread, boot_loader(), "java/lang/String");
}

}  // namespace heddle::runtime
