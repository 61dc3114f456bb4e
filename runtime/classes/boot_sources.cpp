#include "runtime/classes/boot_sources.hpp"

#include <map>
#include <string>

#include "gc/low_memory.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/sources/class_path.hpp"
#include "runtime/classes/sources/module_image.hpp"

namespace heddle::runtime {
namespace {

struct Sources {
  // Classes point into the image, so a snapshot of them needs it at the same place in every process.
  explicit Sources(const LoadingConfig& config) : image(config.jdk_home + "/lib/modules", gc::kHeapAddressLimit) {
    for (const auto& [module, path] : config.module_patches) patches.try_emplace(module, path, jdk().version);
    if (!config.boot_class_path_append.empty()) appended.emplace(config.boot_class_path_append);
  }

  ModuleImage image;
  std::map<std::string, ClassPath, std::less<>> patches;
  std::optional<ClassPath> appended;
};

Sources* sources = nullptr;

std::optional<BootClassFile> find_on(ClassPath& path, std::string_view name) {
  const auto found = path.find(name);
  if (!found) return std::nullopt;
  Arena& arena = boot_loader().arena();
  return BootClassFile{arena.copy<uint8_t>(found->bytes), arena.copy(found->origin)};
}

std::optional<BootClassFile> find_in(const Module& module, std::string_view name) {
  if (const auto patch = sources->patches.find(module.name); patch != sources->patches.end()) {
    if (auto file = find_on(patch->second, name)) return file;
  }
  const auto bytes = sources->image.find(module.name, std::string(name) + ".class");
  if (!bytes) return std::nullopt;
  return BootClassFile{*bytes, module.name, true};
}

}  // namespace

void open_boot_sources(const LoadingConfig& config) { sources = new Sources(config); }

const void* module_image_address() { return sources->image.address(); }

std::optional<BootClassFile> find_boot_class_file(std::string_view name) {
  const Package* package = boot_loader().find_package(package_of(name));
  if (package != nullptr && package->module->is_named()) return find_in(*package->module, name);
  if (!*java_base().object) {
    const auto file = find_in(java_base(), name);
    if (file) boot_loader().package(package_of(name), java_base());
    return file;
  }
  return sources->appended ? find_on(*sources->appended, name) : std::nullopt;
}

}  // namespace heddle::runtime
