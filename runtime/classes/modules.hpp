#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/classes/metadata.hpp"
#include "runtime/classes/mutator.hpp"

namespace heddle::runtime {

class Loader;

/// Modules refer to each other by id, since the other's loader may be collected.
using ModuleId = uint32_t;

/// The vectors and flags here change under `dictionary_lock`.
struct Module {
  ModuleId id = 0;
  Loader* loader = nullptr;
  /// Empty for a loader's unnamed module.
  std::string_view name;
  std::string_view version;
  std::string_view location;
  /// Holds the java.lang.Module. It holds null for the boot loader's modules until the library defines them.
  Ref* object = nullptr;
  bool is_open = false;
  bool reads_all_unnamed = false;
  MetadataVector<ModuleId> reads;

  bool is_named() const { return !name.empty(); }
};

/// A run-time package: a name within one loader.
struct Package {
  /// In internal form; empty for the unnamed package.
  std::string_view name;
  Module* module = nullptr;
  bool exported_to_all = false;
  bool exported_to_all_unnamed = false;
  MetadataVector<ModuleId> exported_to;
  /// Where the boot loader found the package's first class: a module's name or a class-path entry. Empty until then.
  std::string_view boot_source;
};

/// "java/lang" for "java/lang/String".
std::string_view package_of(std::string_view class_name);

bool can_read(const Module& from, const Module& to);
bool is_exported_to(const Package& package, const Module& to);

/// `to` is null for all unnamed modules.
void add_reads(Module& from, const Module* to);
void add_exports(Package& package, const Module* to);

}  // namespace heddle::runtime
