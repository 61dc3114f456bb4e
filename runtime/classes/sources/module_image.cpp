// An image is a header, a perfect hash table over names of the form "/module/path", the locations that the table
// points to, their strings, and then the contents. Words are in the byte order of the machine.

#include "runtime/classes/sources/module_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace heddle::runtime {
namespace {

constexpr uint32_t kMagic = 0xcafedada;
constexpr uint32_t kVersion = 0x00010000;
constexpr uint32_t kHashMultiplier = 0x01000193;

enum HeaderWord { Magic, Version, Flags, ResourceCount, TableLength, LocationsSize, StringsSize, HeaderWords };
enum Field { End, Module, Folder, Base, Extension, Offset, CompressedSize, Size, FieldCount };

// Two pseudo-modules describe the folders of the `jrt` file system.
constexpr std::string_view kPackagesModule = "packages";
constexpr std::string_view kFoldersModule = "modules";

uint32_t hash(uint32_t seed, std::string_view module, std::string_view path) {
  for (const std::string_view part : std::array<std::string_view, 4>{"/", module, "/", path}) {
    for (const char c : part) seed = seed * kHashMultiplier ^ static_cast<uint8_t>(c);
  }
  return seed & INT32_MAX;
}

}  // namespace

struct ModuleImage::Location {
  std::string_view module;
  std::array<std::string_view, 5> path_parts;
  uint64_t offset;
  uint64_t size;
  bool compressed;

  bool has_path(std::string_view path) const {
    for (const std::string_view part : path_parts) {
      if (!path.starts_with(part)) return false;
      path.remove_prefix(part.size());
    }
    return path.empty();
  }

  std::string path() const {
    std::string result;
    for (const std::string_view part : path_parts) result += part;
    return result;
  }
};

ModuleImage::ModuleImage(std::string path, uintptr_t wish) : path_(std::move(path)), file_(path_, wish) {
  const std::span<const uint8_t> all = file_.bytes();
  if (all.size() < sizeof(uint32_t) || word_at(all, Magic) != kMagic) fail("it is not a module image");
  if (const uint32_t version = word_at(all, Version); version != kVersion) {
    fail(fmt::format("module image version {}.{} is not supported", version >> 16, version & 0xffff));
  }
  table_length_ = word_at(all, TableLength);

  uint64_t next = HeaderWords * sizeof(uint32_t);
  const auto take = [&](uint64_t size) { return slice(all, std::exchange(next, next + size), size); };
  redirects_ = take(table_length_ * sizeof(uint32_t));
  offsets_ = take(table_length_ * sizeof(uint32_t));
  locations_ = take(word_at(all, LocationsSize));
  strings_ = take(word_at(all, StringsSize));
  contents_ = all.subspan(next);
  if (table_length_ == 0 || strings_.empty() || strings_.back() != 0) fail("the module image is damaged");
}

std::optional<std::span<const uint8_t>> ModuleImage::find(std::string_view module, std::string_view path) const {
  const std::optional<Location> location = locate(module, path);
  if (!location) return std::nullopt;
  return content(*location);
}

std::string_view ModuleImage::module_of_package(std::string_view package) const {
  std::string dotted(package);
  std::replace(dotted.begin(), dotted.end(), '/', '.');
  // Each module with such a folder has two words: whether the folder has no files of its own, and the module's name.
  const std::span<const uint8_t> modules = find(kPackagesModule, dotted).value_or(std::span<const uint8_t>());
  for (size_t i = 0; i < modules.size() / sizeof(uint32_t); i += 2) {
    if (word_at(modules, i) == 0) return string_at(word_at(modules, i + 1));
  }
  return {};
}

std::vector<ModuleImage::Resource> ModuleImage::resources() const {
  std::vector<Resource> result;
  for (uint32_t i = 0; i < table_length_; ++i) {
    const Location location = location_at(i);
    if (location.module.empty() || location.module == kPackagesModule || location.module == kFoldersModule) continue;
    result.push_back({location.module, location.path()});
  }
  return result;
}

std::optional<ModuleImage::Location> ModuleImage::locate(std::string_view module, std::string_view path) const {
  // A redirect is 0 for an empty bucket, the complement of an index, or the seed of a second hash.
  const uint32_t redirect = word_at(redirects_, hash(kHashMultiplier, module, path) % table_length_);
  if (redirect == 0) return std::nullopt;
  const Location location =
      location_at(redirect > INT32_MAX ? ~redirect : hash(redirect, module, path) % table_length_);
  if (location.module != module || !location.has_path(path)) return std::nullopt;
  return location;
}

ModuleImage::Location ModuleImage::location_at(uint32_t index) const {
  // Each field is a byte with its kind and length, then a big-endian value. A field that is left out is 0.
  std::array<uint64_t, FieldCount> fields{};
  for (uint64_t next = word_at(offsets_, index);;) {
    const uint8_t header = slice(locations_, next++, 1).front();
    const int field = header >> 3;
    if (field == End) break;
    if (field >= FieldCount) fail("the module image is damaged");
    const size_t length = (header & 7) + 1;
    for (const uint8_t byte : slice(locations_, next, length)) fields[field] = fields[field] << 8 | byte;
    next += length;
  }
  const std::string_view folder = string_at(fields[Folder]);
  const std::string_view extension = string_at(fields[Extension]);
  return {string_at(fields[Module]),
          {folder, folder.empty() ? "" : "/", string_at(fields[Base]), extension.empty() ? "" : ".", extension},
          fields[Offset],
          fields[Size],
          fields[CompressedSize] != 0};
}

std::span<const uint8_t> ModuleImage::content(const Location& location) const {
  if (location.compressed) fail("compressed module images (jlink --compress) are not supported");
  return slice(contents_, location.offset, location.size);
}

std::string_view ModuleImage::string_at(uint64_t offset) const {
  // The constructor saw a terminator at the end of the table.
  return reinterpret_cast<const char*>(slice(strings_, offset, 1).data());
}

std::span<const uint8_t> ModuleImage::slice(std::span<const uint8_t> bytes, uint64_t offset, uint64_t size) const {
  if (offset > bytes.size() || size > bytes.size() - offset) fail("the module image is truncated or damaged");
  return bytes.subspan(offset, size);
}

uint32_t ModuleImage::word_at(std::span<const uint8_t> bytes, uint64_t index) const {
  uint32_t word = 0;
  std::memcpy(&word, slice(bytes, index * sizeof word, sizeof word).data(), sizeof word);
  return word;
}

void ModuleImage::fail(std::string_view cause) const {
  throw SourceError(fmt::format("cannot read {}: {}", path_, cause));
}

}  // namespace heddle::runtime
