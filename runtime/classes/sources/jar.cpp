#include "runtime/classes/sources/jar.hpp"

#include <endian.h>
#include <fmt/core.h>

#include <cstring>

#include "runtime/classes/sources/libzip.hpp"
#include "runtime/classes/sources/mapped_file.hpp"

namespace heddle::runtime {
namespace {

/// Java also honours `META-INF/versions/8`, though only from release 9.
constexpr int kOldestVersionFolder = 8;

/// How many bytes come before the archive, such as a script that makes a jar executable. Java allows for them, and
/// libzip does not. They show as a gap between where the central directory is and where the end record says it is.
uint64_t prefix_length(const std::string& path) {
  constexpr std::string_view kEndSignature = "PK\5\6";
  constexpr size_t kEndRecordSize = 22;
  constexpr size_t kDirectorySizeField = 12;
  const MappedFile file(path);
  const std::string_view bytes(reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size());
  if (bytes.starts_with("PK") || bytes.size() < kEndRecordSize) return 0;
  const size_t end = bytes.rfind(kEndSignature, bytes.size() - kEndRecordSize);
  if (end == std::string_view::npos) return 0;

  struct {
    uint32_t size;
    uint32_t offset;
  } directory{};
  std::memcpy(&directory, &bytes[end + kDirectorySizeField], sizeof directory);
  const uint64_t recorded_end = uint64_t{le32toh(directory.offset)} + le32toh(directory.size);
  return recorded_end < end ? end - recorded_end : 0;
}

zip_t* open_archive(const std::string& path) {
  constexpr zip_int64_t kToEndOfFile = -1;
  const Libzip& zip = Libzip::get();
  zip_error_t error;
  zip.error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(zip.error_fini)> cleanup(&error, zip.error_fini);
  if (zip_source_t* source = zip.source_file_create(path.c_str(), prefix_length(path), kToEndOfFile, &error)) {
    if (zip_t* archive = zip.open_from_source(source, ZIP_RDONLY, &error)) return archive;
    zip.source_free(source);
  }
  throw SourceError(fmt::format("cannot read {}: {}", path, zip.error_strerror(&error)));
}

}  // namespace

void Jar::Close::operator()(zip* archive) const { Libzip::get().discard(archive); }

Jar::Jar(std::string path, int release) : path_(std::move(path)), archive_(open_archive(path_)) {
  if (const auto text = read("META-INF/MANIFEST.MF", kLargestEntry, ZIP_FL_NOCASE)) {
    try {
      manifest_ = Manifest({reinterpret_cast<const char*>(text->data()), text->size()});
    } catch (const SourceError& cause) {
      throw SourceError(fmt::format("cannot read {}: {}", path_, cause.what()));
    }
  }
  if (release > kOldestVersionFolder && manifest_.is_multi_release()) release_ = release;
}

std::optional<std::vector<uint8_t>> Jar::find(std::string_view name, size_t limit) const {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  if (!name.starts_with("META-INF/")) {
    for (int release = release_; release >= kOldestVersionFolder; --release) {
      if (auto bytes = read(fmt::format("META-INF/versions/{}/{}", release, name), limit)) return bytes;
    }
  }
  return read(std::string(name), limit);
}

std::vector<std::string> Jar::entry_names() const {
  const Libzip& zip = Libzip::get();
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (zip_int64_t i = 0, count = zip.get_num_entries(archive_.get(), 0); i < count; ++i) {
    if (const char* name = zip.get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

std::optional<std::vector<uint8_t>> Jar::read(const std::string& name, size_t limit, uint32_t lookup_flags) const {
  const Libzip& zip = Libzip::get();
  const std::lock_guard lock(mutex_);
  const zip_int64_t index = zip.name_locate(archive_.get(), name.c_str(), lookup_flags);
  if (index < 0) return std::nullopt;

  const auto failure = [&](const char* cause) {
    return SourceError(fmt::format("cannot read {} in {}: {}", name, path_, cause));
  };
  const std::unique_ptr<zip_file_t, decltype(zip.fclose)> file(zip.fopen_index(archive_.get(), index, 0), zip.fclose);
  if (!file) throw failure(zip.strerror(archive_.get()));

  // The recorded size may be wrong, and libzip compares checksums only at the end of the data.
  constexpr size_t kChunk = 16 * 1024;
  std::vector<uint8_t> bytes;
  for (zip_int64_t count = 1; count > 0;) {
    const size_t size = bytes.size();
    if (size > limit) throw failure(fmt::format("it is larger than the limit of {} bytes", limit).c_str());
    bytes.resize(size + kChunk);
    count = zip.fread(file.get(), &bytes[size], kChunk);
    if (count < 0) throw failure(zip.file_strerror(file.get()));
    bytes.resize(size + count);
  }
  bytes.shrink_to_fit();
  return bytes;
}

}  // namespace heddle::runtime
