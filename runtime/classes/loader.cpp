#include "runtime/classes/loader.hpp"

#include <mutex>

namespace heddle::runtime {
namespace {

HEDDLE_SAVED Loader* boot = nullptr;
HEDDLE_SAVED Module* base_module = nullptr;

}  // namespace

constinit threading::SpinLock dictionary_lock;

Loader::Loader(Object* object, std::string_view description, bool permanent, bool privileged)
    : Unit(permanent), object_(add_root(object)), description_(arena().copy(description)), privileged_(privileged) {
  add_module({});
}

Loader::~Loader() {
  for (auto& [name, loaders] : agreements_) std::erase(*loaders, this);
}

Class* Loader::find_locked(std::string_view name) const {
  const auto found = classes_.find(name);
  return found == classes_.end() ? nullptr : found->second;
}

Class* Loader::find(std::string_view name) const {
  const std::lock_guard guard(dictionary_lock);
  return find_locked(name);
}

std::vector<Class*> Loader::classes() const {
  const std::lock_guard guard(dictionary_lock);
  std::vector<Class*> all;
  all.reserve(classes_.size());
  for (const auto& [name, type] : classes_) all.push_back(type);
  return all;
}

/// The class that this loader has, or is bound to choose, for `name`.
Class* Loader::agreed_class(std::string_view name) const {
  if (Class* own = find_locked(name)) return own;
  const auto found = agreements_.find(name);
  if (found == agreements_.end()) return nullptr;
  for (const Loader* loader : *found->second) {
    if (Class* type = loader->find_locked(name)) return type;
  }
  return nullptr;
}

Loader::Agreement& Loader::agreement(std::string_view name) {
  const auto found = agreements_.find(name);
  if (found != agreements_.end()) return found->second;
  return agreements_[arena().copy(name)] = std::make_shared<std::vector<Loader*>>(1, this);
}

Class* Loader::record(Class& type) {
  depend_on(*type.unit);
  const std::lock_guard guard(dictionary_lock);
  if (Class* known = find_locked(type.name)) return known;
  if (const Class* agreed = agreed_class(type.name); agreed != nullptr && agreed != &type) return nullptr;
  return classes_[type.name] = &type;
}

bool Loader::constrain(std::string_view name, Loader& first, Loader& second) {
  const std::lock_guard guard(dictionary_lock);
  const Class* first_class = first.agreed_class(name);
  const Class* second_class = second.agreed_class(name);
  if (first_class != nullptr && second_class != nullptr) return first_class == second_class;

  Agreement larger = first.agreement(name);
  Agreement smaller = second.agreement(name);
  if (larger == smaller) return true;
  if (larger->size() < smaller->size()) std::swap(larger, smaller);
  for (Loader* loader : *smaller) {
    larger->push_back(loader);
    loader->agreement(name) = larger;
  }
  return true;
}

Module& Loader::add_module(std::string_view name) {
  HEDDLE_SAVED static std::atomic<ModuleId> last_id = 0;
  Module& module = modules_.emplace_back();
  module.id = ++last_id;
  module.loader = this;
  module.name = arena().copy(name);
  module.object = add_root(nullptr);
  return module;
}

Module& Loader::module(std::string_view name) {
  const std::lock_guard guard(dictionary_lock);
  for (Module& module : modules_) {
    if (module.name == name) return module;
  }
  return add_module(name);
}

Package* Loader::find_package(std::string_view name) {
  const std::lock_guard guard(dictionary_lock);
  const auto found = packages_.find(name);
  return found == packages_.end() ? nullptr : &found->second;
}

Package& Loader::package(std::string_view name, Module& module) {
  const std::lock_guard guard(dictionary_lock);
  if (const auto found = packages_.find(name); found != packages_.end()) return found->second;
  name = arena().copy(name);
  Package& package = packages_[name];
  package.name = name;
  package.module = &module;
  return package;
}

std::vector<Package*> Loader::packages() {
  const std::lock_guard guard(dictionary_lock);
  std::vector<Package*> all;
  all.reserve(packages_.size());
  for (auto& [name, package] : packages_) all.push_back(&package);
  return all;
}

void create_boot_loader() {
  create_unit_registry();
  boot = new Loader(nullptr, "'bootstrap'", true, true);
  base_module = &boot->module("java.base");
}

Loader& boot_loader() { return *boot; }
Module& java_base() { return *base_module; }

}  // namespace heddle::runtime
