#include "runtime/classes/sources/mapped_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/classes/sources/source_error.hpp"

namespace heddle::runtime {

MappedFile::MappedFile(const std::string& path, uintptr_t wish) {
  // Opening a FIFO would otherwise wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  void* start = MAP_FAILED;
  if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
    start = status.st_size == 0
                ? nullptr
                : mmap(reinterpret_cast<void*>(wish), status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  }
  const int error = S_ISDIR(status.st_mode) ? EISDIR : errno;
  if (descriptor >= 0) close(descriptor);
  if (start == MAP_FAILED) {
    throw SourceError(fmt::format("cannot read {}: {}", path, std::generic_category().message(error)));
  }
  bytes_ = {static_cast<const uint8_t*>(start), static_cast<size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<uint8_t*>(bytes_.data()), bytes_.size());
}

}  // namespace heddle::runtime
