#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

/// The attributes `Module`, `ModulePackages` and `ModuleMainClass`. Text that is absent is empty.
struct ModuleDescriptor {
  struct Requirement {
    std::string_view module;
    uint16_t flags;
    std::string_view version;
  };

  struct PackageGrant {
    std::string_view package;
    uint16_t flags;
    std::vector<std::string_view> to_modules;  ///< Empty for all.
  };

  struct Provision {
    std::string_view service;
    std::vector<std::string_view> providers;
  };

  std::string_view name;
  uint16_t flags = 0;
  std::string_view version;
  std::vector<Requirement> requirements;
  std::vector<PackageGrant> exports;
  std::vector<PackageGrant> opens;
  std::vector<std::string_view> uses;
  std::vector<Provision> provides;
  std::vector<std::string_view> packages;
  std::string_view main_class;
};

/// Throws `FormatError` if `file` is not a well-formed `module-info.class`.
ModuleDescriptor decode_module(const ClassFile& file);

}  // namespace heddle::classfile
