#pragma once

// Creation of classes, JVMS 5.3. Names are in internal form and modified UTF-8.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

struct LoadingConfig {
  std::string jdk_home;
  std::string boot_class_path_append;
  /// Module names, each with a class path that overrides its classes.
  std::vector<std::pair<std::string, std::string>> module_patches;
  bool enable_preview = false;
  bool verify_user_classes = true;
  bool verify_boot_classes = false;
  bool log = false;
};

/// Opens the JDK's image. Throws std::runtime_error if it cannot.
void configure_loading(LoadingConfig config);
const LoadingConfig& loading_config();

/// Finds or loads a class or an array type through `loader`. Returns null only if the boot loader has no such class;
/// another loader's ClassNotFoundException is thrown as it is.
Class* try_load_class(Mutator& self, Loader& loader, std::string_view name);

/// The same, but a missing class is a NoClassDefFoundError.
Class& load_class(Mutator& self, Loader& loader, std::string_view name);

/// Loads the type that a field descriptor, or "V", names.
Class& load_type(Mutator& self, Loader& loader, std::string_view descriptor);

struct DefineRequest {
  /// The name that the class must have, or empty for any. For a hidden class, the name that it takes.
  std::string_view name;
  Handle protection_domain;
  /// For the log.
  std::string_view source;
  bool hidden = false;
  /// A hidden class that lasts as long as its loader.
  bool strong = false;
  /// For a hidden class, the nest that it joins.
  Class* nest_host = nullptr;
  Handle class_data;
};

/// Derives a class from `bytes`, which must not be in the heap, and are copied. A hidden class that is not strong is
/// held by nothing yet: root its mirror before the next collection.
Class& define_class(Mutator& self, Loader& loader, std::span<const uint8_t> bytes, const DefineRequest& request);

/// Requires two loaders to agree on every class that a field or method descriptor names. Returns the first name on
/// which they already differ, or nothing.
std::string_view constrain_descriptor(std::string_view descriptor, Loader& first, Loader& second);

Class& array_of(Mutator& self, Class& component);

/// Valid for `Void` too. Does not collect.
Class& primitive_class(BasicType type);

/// Makes the primitive types. Object must be loaded.
void create_primitive_classes(Mutator& self);

}  // namespace heddle::runtime
