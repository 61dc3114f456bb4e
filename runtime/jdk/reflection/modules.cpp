// java.lang.Module tells the VM of each module, and of each change to what it reads and exports.

#include <mutex>
#include <string>
#include <vector>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kIllegalArgument = "java/lang/IllegalArgumentException";
constexpr std::string_view kIllegalState = "java/lang/IllegalStateException";

constinit KnownField<Object*> module_name{"java/lang/Module", "name"};
constinit KnownField<Object*> module_loader{"java/lang/Module", "loader"};

/// Throws unless the module called `module` may have the package.
void check_package_is_free(Thread& thread, Loader& loader, std::string_view module, std::string_view package) {
  if (!loader.is_privileged() && (package == "java" || package.starts_with("java/"))) {
    throw_new(thread, kIllegalArgument, "Class loader (instance of): {} tried to define prohibited package name: {}",
              external_name(class_of(loader.object().get())), dotted(package));
  }
  const Package* existing = loader.find_package(package);
  if (existing == nullptr || existing->module->name == module) return;
  if (existing->module->is_named()) {
    throw_new(thread, kIllegalState,
              "Package {} for module {} is already in another module, {}, defined to the class loader", package, module,
              existing->module->name);
  }
  throw_new(thread, kIllegalState,
            "Package {} for module {} is already in the unnamed module defined to the class loader", package, module);
}

std::string_view keep(Loader& loader, Handle text) {
  return text ? loader.arena().copy(std::string_view(to_modified_utf8(text.get()))) : std::string_view();
}

void define_module(Thread& thread, Handle object, bool is_open, Handle version, Handle location, Handle package_names) {
  const Local loader_object(thread, module_loader.get(object));
  Loader& loader = loader_of(thread, loader_object);
  const std::string name = to_modified_utf8(module_name.get(object));
  Module& module = loader.module(name);
  if (*module.object) throw_new(thread, kIllegalState, "Module {} is already defined", name);

  std::vector<std::string> packages(package_names ? package_names.array()->length : 0);
  for (size_t i = 0; i < packages.size(); i++) {
    packages[i] = slashed(to_modified_utf8(element_at(package_names.array(), static_cast<int32_t>(i))));
    check_package_is_free(thread, loader, name, packages[i]);
  }
  const std::string_view kept_version = keep(loader, version);
  const std::string_view kept_location = keep(loader, location);
  {
    const std::lock_guard guard(dictionary_lock);
    module.is_open = is_open;
    module.version = kept_version;
    module.location = kept_location;
  }
  for (const std::string& package : packages) loader.package(package, module);
  bind_module_object(module, object.get());
}

Module& defined_module(Thread& thread, Handle object, std::string_view role) {
  if (!object) throw_new(thread, "java/lang/NullPointerException", "{} is null", role);
  Module* module = module_of(thread, object);
  if (module == nullptr) throw_new(thread, kIllegalArgument, "{} is invalid", role);
  return *module;
}

/// Null if the module is unnamed or open, and so exports everything already.
Package* package_to_export(Thread& thread, Handle from, Handle name_string) {
  if (!name_string) throw_new(thread, "java/lang/NullPointerException", "package is null");
  const Module& module = defined_module(thread, from, "from_module");
  if (!module.is_named() || module.is_open) return nullptr;
  const std::string name = slashed(to_modified_utf8(name_string.get()));
  Package* package = module.loader->find_package(name);
  if (package == nullptr || package->module != &module) {
    throw_new(thread, kIllegalArgument, "Package {} not found in from_module {}", name, module.name);
  }
  return package;
}

void read_module(Thread& thread, Handle from, Handle to) {
  Module& reader = defined_module(thread, from, "from_module");
  const Module* target = to ? &defined_module(thread, to, "to_module") : nullptr;
  if (reader.is_named() && &reader != target) add_reads(reader, target);
}

void export_to(Thread& thread, Handle from, Handle name, Handle to) {
  const Module& target = defined_module(thread, to, "to_module");
  if (Package* package = package_to_export(thread, from, name)) add_exports(*package, &target);
}

void export_to_all(Thread& thread, Handle from, Handle name) {
  if (Package* package = package_to_export(thread, from, name)) {
    const std::lock_guard guard(dictionary_lock);
    package->exported_to_all = true;
  }
}

void export_to_all_unnamed(Thread& thread, Handle from, Handle name) {
  if (Package* package = package_to_export(thread, from, name)) add_exports(*package, nullptr);
}

void set_boot_unnamed_module(Object* module) { bind_module_object(boot_loader().unnamed_module(), module); }

}  // namespace

void add_module_natives() {
  add_natives("java/lang/Module", {
                                      native<define_module>("defineModule0"),
                                      native<read_module>("addReads0"),
                                      native<export_to>("addExports0"),
                                      native<export_to_all>("addExportsToAll0"),
                                      native<export_to_all_unnamed>("addExportsToAllUnnamed0"),
                                  });
  add_natives("jdk/internal/loader/BootLoader", {native<set_boot_unnamed_module>("setBootLoaderUnnamedModule0")});
}

}  // namespace heddle::runtime
