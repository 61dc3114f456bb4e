// The layout:    | checksum, sizes, key | each part |    with every section padded to whole pages

#include "runtime/jdk/snapshot/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <nmmintrin.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <vector>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::runtime::snapshot {
namespace {

namespace fs = std::filesystem;

/// Each build of Heddle, JDK and set of options has its own file.
constexpr size_t kMostFiles = 16;
/// The kernel caches each write as one piece, and maps a whole piece when any of it is touched.
constexpr size_t kLargestWrite = 16 * gc::kKiB;

/// Four interleaved CRC-32Cs, which the processor computes at once.
using Checksum = std::array<uint64_t, 4>;

struct Header {
  /// Of the whole file, with zeros here.
  Checksum checksum;
  std::array<size_t, Parts().size()> sizes;
  size_t key_size;
};

[[noreturn]] void fail(const std::string& path) { throw std::system_error(errno, std::generic_category(), path); }

size_t in_pages(size_t size) { return gc::align_up(size, gc::kPageSize); }

[[gnu::target("sse4.2")]] Checksum extend(Checksum sum, std::span<const uint64_t> words) {
  auto [a, b, c, d] = sum;
  for (size_t i = 0; i < words.size(); i += sum.size()) {
    a = _mm_crc32_u64(a, words[i]);
    b = _mm_crc32_u64(b, words[i + 1]);
    c = _mm_crc32_u64(c, words[i + 2]);
    d = _mm_crc32_u64(d, words[i + 3]);
  }
  return {a, b, c, d};
}

/// Reads through a small buffer, since pages that are mapped would count as the process's memory.
Checksum checksum_of(int descriptor) {
  std::vector<uint64_t> buffer(64 * gc::kKiB / sizeof(uint64_t));
  Checksum sum{};
  ssize_t size = 0;
  for (off_t at = 0; (size = pread(descriptor, buffer.data(), std::span(buffer).size_bytes(), at)) > 0; at += size) {
    if (at == 0) std::fill_n(buffer.begin(), sum.size(), 0);
    sum = extend(sum, std::span(buffer).first(size / sizeof(sum) * sum.size()));
  }
  return sum;
}

/// That includes what a process that was killed while writing has left.
void remove_oldest(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    files.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(files, std::greater());
  for (size_t i = kMostFiles; i < files.size(); i++) fs::remove(files[i].second, ignored);
}

bool write_contents(int descriptor, const std::string& key, const Parts& parts) {
  const auto write_at = [&](size_t offset, const void* data, size_t size) {
    errno = ENOSPC;  // For a short write.
    return pwrite(descriptor, data, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
  };
  Header header{.checksum = {}, .sizes = {}, .key_size = key.size()};
  size_t end = in_pages(sizeof(header) + key.size());
  for (size_t i = 0; i < parts.size(); end += in_pages(parts[i++].size())) {
    header.sizes[i] = parts[i].size();
    for (size_t at = 0; at < parts[i].size(); at += kLargestWrite) {
      if (!write_at(end + at, &parts[i][at], std::min(kLargestWrite, parts[i].size() - at))) return false;
    }
  }
  if (!write_at(0, &header, sizeof(header)) || !write_at(sizeof(header), key.data(), key.size())) return false;
  if (ftruncate(descriptor, static_cast<off_t>(end)) != 0) return false;
  header.checksum = checksum_of(descriptor);
  return write_at(0, &header, sizeof(header));
}

}  // namespace

std::string path_for(const std::string& key) {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", "/.cache")}) {
    const char* folder = std::getenv(variable);
    if (folder == nullptr || *folder != '/') continue;
    return fmt::format("{}{}/heddle/snapshots/{:016x}", folder, below, std::hash<std::string>()(key));
  }
  throw std::runtime_error("neither XDG_CACHE_HOME nor HOME names a folder");
}

void write_file(const std::string& key, const Parts& parts) {
  const fs::path path = path_for(key);
  fs::create_directories(path.parent_path());
  std::string temporary = path.string() + ".XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) fail(path);
  const bool is_saved = write_contents(descriptor, key, parts) && rename(temporary.c_str(), path.c_str()) == 0;
  const int error = errno;
  close(descriptor);
  if (is_saved) return remove_oldest(path.parent_path());
  unlink(temporary.c_str());
  errno = error;
  fail(path);
}

// Delegating makes the destructor run if this throws.
File::File(const std::string& key) : File() {
  const std::string path = path_for(key);
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw std::runtime_error(fmt::format("{}: {}", path, fault));
  };
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(path);
  // It holds code, in effect.
  require(status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0, "others may have written it");
  const auto size = static_cast<size_t>(status.st_size);
  require(S_ISREG(status.st_mode) && size != 0 && size == in_pages(size), "damaged");
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (start == MAP_FAILED) fail(path);
  mapping_ = {static_cast<std::byte*>(start), size};

  const auto& header = *static_cast<const Header*>(start);
  require(header.checksum == checksum_of(descriptor_), "damaged");
  require(std::string_view(reinterpret_cast<const char*>(&header + 1), header.key_size) == key, "made for another VM");
  size_t end = in_pages(sizeof(header) + key.size());
  for (size_t i = 0; i < parts_.size(); end += in_pages(parts_[i++].size())) {
    parts_[i] = {mapping_.data() + end, header.sizes[i]};
  }
  require(end == size, "damaged");
}

File::~File() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace heddle::runtime::snapshot
