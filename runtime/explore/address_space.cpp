#include "runtime/explore/address_space.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <string_view>

#include "gc/low_memory.hpp"

namespace heddle::runtime {
namespace {

/// "7f00-7f10 rw-p 00000000 fe:00 1234 /path"
Mapping parse_mapping(std::string_view line) {
  const auto field = [&](char separator) {
    const std::string_view taken = line.substr(0, line.find(separator));
    line.remove_prefix(std::min(taken.size() + 1, line.size()));
    return taken;
  };
  const auto number = [](std::string_view digits, int base) {
    uint64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    return value;
  };
  Mapping mapping{};
  mapping.begin = number(field('-'), 16);
  mapping.end = number(field(' '), 16);
  const std::string_view flags = field(' ');
  mapping.protection =
      (flags[0] == 'r' ? PROT_READ : 0) | (flags[1] == 'w' ? PROT_WRITE : 0) | (flags[2] == 'x' ? PROT_EXEC : 0);
  mapping.is_shared = flags[3] == 's';
  field(' ');
  field(' ');
  mapping.inode = number(field(' '), 10);
  return mapping;
}

/// Calls `visit(begin, end, other)` on each piece of `whole`, with the one of `others` that covers it, or null.
template <typename Visit>
void for_each_piece(const Mapping& whole, std::span<const Mapping> others, Visit visit) {
  auto other = std::ranges::upper_bound(others, whole.begin, {}, &Mapping::end);
  for (uintptr_t at = whole.begin, end = 0; at < whole.end; at = end) {
    const bool is_covered = other != others.end() && other->begin <= at;
    end = std::min(whole.end, other == others.end() ? whole.end : is_covered ? other->end : other->begin);
    visit(reinterpret_cast<void*>(at), end - at, is_covered ? &*other++ : nullptr);
  }
}

}  // namespace

bool AddressSpace::open() {
  maps_ = ::open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  statm_ = ::open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  pagemap_ = ::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  return maps_ >= 0 && statm_ >= 0 && pagemap_ >= 0;
}

bool AddressSpace::read(Mappings& mappings) {
  size_t size = 0;
  for (ssize_t count = 1; count != 0; size += count) {
    count = pread(maps_, text_.data() + size, text_.size() - size, static_cast<off_t>(size));
    if (count < 0) return false;
  }
  mappings.count = 0;
  for (std::string_view text(text_.data(), size); !text.empty(); text.remove_prefix(text.find('\n') + 1)) {
    if (size == text_.size() || mappings.count == mappings.items.size()) return errno = ENOMEM, false;
    mappings.items[mappings.count++] = parse_mapping(text.substr(0, text.find('\n')));
  }
  return true;
}

bool AddressSpace::read(Footprint& footprint) const {
  rusage usage{};
  footprint = {};
  if (getrusage(RUSAGE_SELF, &usage) != 0) return false;
  footprint.faults = usage.ru_minflt + usage.ru_majflt;
  return pread(statm_, footprint.sizes.data(), footprint.sizes.size(), 0) > 0;
}

bool AddressSpace::read(uintptr_t first_page, std::span<PageState> states) const {
  const auto offset = static_cast<off_t>(first_page / gc::kPageSize * sizeof(PageState));
  return pread(pagemap_, states.data(), states.size_bytes(), offset) == static_cast<ssize_t>(states.size_bytes());
}

bool AddressSpace::return_to(const Mappings& wanted) {
  if (!read(present_)) return false;
  bool succeeded = true;
  for (const Mapping& mapping : present_.all()) {
    for_each_piece(mapping, wanted.all(), [&](void* begin, size_t size, const Mapping* earlier) {
      if (earlier == nullptr) succeeded &= munmap(begin, size) == 0;
    });
  }
  for (const Mapping& mapping : wanted.all()) {
    for_each_piece(mapping, present_.all(), [&](void* begin, size_t size, const Mapping* now) {
      if (now != nullptr && now->inode == mapping.inode) {
        if (now->protection != mapping.protection) succeeded &= mprotect(begin, size, mapping.protection) == 0;
      } else if (mapping.inode == 0) {
        constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
        succeeded &= mmap(begin, size, mapping.protection, kFlags, -1, 0) == begin;
      } else {
        errno = ENOENT;
        succeeded = false;
      }
    });
  }
  return succeeded;
}

}  // namespace heddle::runtime
