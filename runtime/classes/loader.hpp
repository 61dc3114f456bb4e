#pragma once

#include <list>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/classes/class.hpp"
#include "runtime/classes/modules.hpp"
#include "runtime/classes/unit.hpp"

namespace heddle::runtime {

/// Guards every loader's tables, the modules and the loader constraints. Never held across a poll.
extern threading::SpinLock dictionary_lock;

/// The VM's side of a class loader: the names that it has resolved, its packages and its modules. No method collects.
class Loader final : public Unit {
 public:
  /// `description` is how messages name it: "'app'". A privileged loader may use the JDK's internal annotations and
  /// define packages under `java`.
  Loader(Object* object, std::string_view description, bool permanent, bool privileged);
  ~Loader() override;

  /// The java.lang.ClassLoader; null for the boot loader.
  Handle object() const { return Handle(object_); }
  bool is_boot() const { return !*object_; }
  bool is_privileged() const { return privileged_; }
  std::string_view description() const { return description_; }

  /// The class that this loader has defined or initiated under `name`, or null.
  Class* find(std::string_view name) const;
  /// Every such class.
  std::vector<Class*> classes() const;

  /// Enters `type` under its name unless another class stands there, and returns the one that does. Returns null if
  /// that would break a loader constraint.
  Class* record(Class& type);

  /// Requires both loaders to mean one class by `name`, JVMS 5.3.4. Returns false if they already do not.
  static bool constrain(std::string_view name, Loader& first, Loader& second);

  Module& unnamed_module() { return modules_.front(); }
  /// Returns the named module, making it if it is new.
  Module& module(std::string_view name);

  Package* find_package(std::string_view name);
  /// Returns the package, making it in `module` if it is new.
  Package& package(std::string_view name, Module& module);
  std::vector<Package*> packages();

 private:
  /// The loaders that must agree on a name.
  using Agreement = std::shared_ptr<std::vector<Loader*>>;

  Module& add_module(std::string_view name);
  Class* find_locked(std::string_view name) const;
  Class* agreed_class(std::string_view name) const;
  Agreement& agreement(std::string_view name);

  Ref* object_;
  std::string_view description_;
  bool privileged_;
  MetadataMap<std::string_view, Class*> classes_;
  MetadataMap<std::string_view, Package> packages_;
  std::list<Module, MetadataAllocator<Module>> modules_;
  MetadataMap<std::string_view, Agreement> agreements_;
};

/// Makes the boot loader and its first module.
void create_boot_loader();

Loader& boot_loader();
Module& java_base();

}  // namespace heddle::runtime
