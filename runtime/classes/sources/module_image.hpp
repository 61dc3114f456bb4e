#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classes/sources/mapped_file.hpp"
#include "runtime/classes/sources/source_error.hpp"

namespace heddle::runtime {

/// A JDK's `lib/modules` file. Results point into the mapping and last as long as this object. Thread-safe.
/// Every method throws `SourceError` if the image is damaged.
class ModuleImage {
 public:
  struct Resource {
    std::string_view module;
    std::string path;
  };

  /// `wish` is as for `MappedFile`.
  explicit ModuleImage(std::string path, uintptr_t wish = 0);

  /// For example `find("java.base", "java/lang/Object.class")`. Throws `SourceError` for a compressed resource.
  std::optional<std::span<const uint8_t>> find(std::string_view module, std::string_view path) const;
  /// The module that holds a package, named with slashes or dots, or empty.
  std::string_view module_of_package(std::string_view package) const;
  /// Every file of every module, in no particular order.
  std::vector<Resource> resources() const;

  const std::string& path() const { return path_; }
  const void* address() const { return file_.bytes().data(); }

 private:
  struct Location;

  std::optional<Location> locate(std::string_view module, std::string_view path) const;
  Location location_at(uint32_t index) const;
  std::span<const uint8_t> content(const Location& location) const;
  std::string_view string_at(uint64_t offset) const;
  std::span<const uint8_t> slice(std::span<const uint8_t> bytes, uint64_t offset, uint64_t size) const;
  uint32_t word_at(std::span<const uint8_t> bytes, uint64_t index) const;
  [[noreturn]] void fail(std::string_view cause) const;

  std::string path_;
  MappedFile file_;
  uint32_t table_length_ = 0;
  std::span<const uint8_t> redirects_;
  std::span<const uint8_t> offsets_;
  std::span<const uint8_t> locations_;
  std::span<const uint8_t> strings_;
  std::span<const uint8_t> contents_;
};

}  // namespace heddle::runtime
