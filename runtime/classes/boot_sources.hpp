#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/classes/loading.hpp"

namespace heddle::runtime {

/// A class file of the boot loader. Its bytes and its source last as long as the process.
struct BootClassFile {
  std::span<const uint8_t> bytes;
  /// A module's name, or the folder or jar.
  std::string_view source;
  bool from_image = false;
};

/// Throws std::runtime_error if the JDK's image cannot be opened.
void open_boot_sources(const LoadingConfig& config);

const void* module_image_address();

/// Looks in the module that holds the class's package, patches first, or else on the appended class path. Until the
/// library has defined its modules, only java.base is there. Throws `SourceError`.
std::optional<BootClassFile> find_boot_class_file(std::string_view name);

}  // namespace heddle::runtime
