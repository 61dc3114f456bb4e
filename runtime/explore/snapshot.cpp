// Which pages have changed is learnt from copy-on-write. After a save, a child process that does nothing shares every
// page, so one that is no longer shared has been written. Such a page joins the hot set, which every restore copies
// back without asking. A write to any other page faults, so while the count of faults stands still, the hot set is all
// that has changed. Write protection would do the same, but a system call that wrote to such a page would fail.
//
// Saving and restoring run on a stack of their own and touch only lasting memory.

#include "runtime/explore/snapshot.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "gc/low_memory.hpp"
#include "runtime/explore/address_space.hpp"

namespace heddle::runtime {
namespace {

using gc::kPageSize;

constexpr size_t kMostPages = size_t{16} * gc::kGiB / kPageSize;
/// Pages are looked at in chunks, so that untouched address space is passed quickly.
constexpr size_t kChunkPages = 512;
constexpr size_t kChunksPerLook = 256;
/// A hot set that one unusual run has blown up is dropped after so many restores.
constexpr size_t kSmallHotSet = 1024;
constexpr uint64_t kRestoresPerHotSet = 512;
/// Descriptors below this may be in use when the state is saved.
constexpr int kMostDescriptors = 4096;

using Page = std::array<std::byte, kPageSize>;

class Snapshot {
 public:
  void save();
  [[noreturn]] void restore(bool may_have_released);

 private:
  struct HotPage {
    void* address;
    /// Null for zeros.
    const Page* contents;
  };

  void prepare_to_call(void (*function)());
  bool copy_out();
  bool copy_back();
  bool share_pages();
  bool find_hot_pages();
  void note_descriptors();
  void close_new_descriptors() const;
  std::span<const uintptr_t> saved() const { return {addresses_.data(), saved_count_}; }
  template <typename Visit>
  bool for_each_page(const Mapping& mapping, bool is_thorough, Visit visit);

  alignas(kPageSize) std::array<Page, kMostPages> pages_;
  /// Of `pages_`, in order.
  std::array<uintptr_t, kMostPages> addresses_;
  std::array<uintptr_t, kMostPages> new_addresses_;
  std::array<HotPage, kMostPages> hot_;
  size_t saved_count_;
  size_t hot_count_;
  uint64_t restores_;
  bool may_have_released_;
  int error_;
  pid_t sharer_;
  long program_break_;
  int highest_descriptor_;
  std::array<bool, kMostDescriptors> was_open_;
  Footprint footprint_;
  Mappings mappings_;
  AddressSpace space_;
  ucontext_t resumption_;
  ucontext_t helper_;
  alignas(kPageSize) std::array<std::byte, 512 << 10> helper_stack_;
};

constinit Snapshot* snapshot = nullptr;

/// Starts a process that only sleeps, until this one ends. `fork` would run handlers that write to memory, and signal
/// the child's end to the program. The caller's stack is shared memory, so the child must not even return from a call.
pid_t start_sharer() {
  long child = SYS_clone;
  long flags = 0;
  long stack = 0;
  asm volatile(
      "syscall; test %%rax, %%rax; jnz 3f;"
      "mov %[prctl], %%eax; mov %[on_death], %%edi; mov %[signal], %%esi; syscall;"
      "mov %[getppid], %%eax; syscall; cmp %%eax, %[parent]; jne 2f;"
      "1: mov %[pause], %%eax; syscall; jmp 1b;"
      "2: mov %[exit], %%eax; xor %%edi, %%edi; syscall;"
      "3:"
      : "+a"(child), "+D"(flags), "+S"(stack)
      : [prctl] "i"(SYS_prctl), [on_death] "i"(PR_SET_PDEATHSIG), [signal] "i"(SIGKILL), [getppid] "i"(SYS_getppid),
        [pause] "i"(SYS_pause), [exit] "i"(SYS_exit), [parent] "b"(getpid())
      : "rcx", "r11", "memory", "cc");
  if (child < 0) errno = static_cast<int>(-child);
  return static_cast<pid_t>(child);
}

bool is_saved_memory(const Mapping& mapping) { return !mapping.is_shared && (mapping.protection & PROT_WRITE) != 0; }

/// Calls `visit(address, state)`. Unless it is thorough, it skips the chunks in which no page is resident or saved.
template <typename Visit>
bool Snapshot::for_each_page(const Mapping& mapping, bool is_thorough, Visit visit) {
  static constexpr std::array<unsigned char, kChunkPages> kNoneResident{};
  std::array<unsigned char, kChunksPerLook * kChunkPages> resident;
  std::array<PageState, kChunkPages> states;
  size_t chunk = 0;
  for (uintptr_t begin = mapping.begin; begin < mapping.end; begin += kChunkPages * kPageSize, ++chunk) {
    const size_t pages_left = (mapping.end - begin) / kPageSize;
    if (chunk % kChunksPerLook == 0 &&
        mincore(reinterpret_cast<void*>(begin), std::min(pages_left, resident.size()) * kPageSize, resident.data()) !=
            0) {
      return false;
    }
    const size_t count = std::min(pages_left, kChunkPages);
    if (!is_thorough &&
        std::memcmp(&resident[chunk % kChunksPerLook * kChunkPages], kNoneResident.data(), count) == 0) {
      const auto next_saved = std::ranges::lower_bound(saved(), begin);
      if (next_saved == saved().end() || *next_saved >= begin + count * kPageSize) continue;
    }
    if (!space_.read(begin, {states.data(), count})) return false;
    for (size_t i = 0; i < count; ++i) visit(begin + i * kPageSize, states[i]);
  }
  return true;
}

bool Snapshot::copy_out() {
  if (!space_.read(mappings_)) return false;
  size_t count = 0;
  for (const Mapping& mapping : mappings_.all()) {
    if (!is_saved_memory(mapping)) continue;
    // An absent page of a file is not zeros.
    const bool is_file = mapping.inode != 0;
    const bool looked = for_each_page(mapping, is_file || saved_count_ == 0, [&](uintptr_t address, PageState state) {
      if ((state.is_absent() && !is_file) || count == kMostPages) return;
      std::memcpy(&pages_[count], reinterpret_cast<void*>(address), kPageSize);
      new_addresses_[count++] = address;
    });
    if (!looked) return false;
  }
  if (count == kMostPages) return errno = ENOMEM, false;
  saved_count_ = count;
  std::copy_n(new_addresses_.begin(), count, addresses_.begin());
  program_break_ = syscall(SYS_brk, 0);
  note_descriptors();
  return share_pages();
}

bool Snapshot::share_pages() {
  if (sharer_ > 0) {
    kill(sharer_, SIGKILL);
    waitpid(sharer_, nullptr, __WALL);
  }
  const pid_t child = start_sharer();
  sharer_ = child;
  hot_count_ = 0;
  restores_ = 0;
  footprint_ = {};
  return child > 0;
}

bool Snapshot::find_hot_pages() {
  syscall(SYS_brk, program_break_);
  if (!space_.return_to(mappings_)) return false;
  hot_count_ = 0;
  size_t next = 0;
  for (const Mapping& mapping : mappings_.all()) {
    if (!is_saved_memory(mapping)) continue;
    const bool looked = for_each_page(mapping, false, [&](uintptr_t address, PageState state) {
      while (next < saved_count_ && addresses_[next] < address) ++next;
      const bool is_saved = next < saved_count_ && addresses_[next] == address;
      if ((state.is_own() || state.is_swapped() || (is_saved && state.is_absent())) && hot_count_ < kMostPages) {
        hot_[hot_count_++] = {reinterpret_cast<void*>(address), is_saved ? &pages_[next] : nullptr};
      }
    });
    if (!looked) return false;
  }
  return hot_count_ < kMostPages || (errno = ENOMEM, false);
}

bool Snapshot::copy_back() {
  close_new_descriptors();
  Footprint now;
  if (!space_.read(now)) return false;
  const bool has_spread = may_have_released_ || now != footprint_;
  if (has_spread && !find_hot_pages()) return false;
  for (const HotPage& page : std::span(hot_.data(), hot_count_)) {
    page.contents != nullptr ? std::memcpy(page.address, page.contents, kPageSize)
                             : std::memset(page.address, 0, kPageSize);
  }
  if (++restores_ >= kRestoresPerHotSet && hot_count_ > kSmallHotSet) return share_pages();
  return !has_spread || space_.read(footprint_);
}

void Snapshot::note_descriptors() {
  for (int descriptor = 0; descriptor < kMostDescriptors; ++descriptor) {
    was_open_[descriptor] = fcntl(descriptor, F_GETFD) != -1;
    if (was_open_[descriptor]) highest_descriptor_ = descriptor;
  }
}

void Snapshot::close_new_descriptors() const {
  for (int first = 0, end = 0; first <= highest_descriptor_; first = end + 1) {
    for (end = first; !was_open_[end];) ++end;
    if (end != first) close_range(first, end - 1, 0);
  }
  close_range(highest_descriptor_ + 1, ~0U, 0);
}

void Snapshot::prepare_to_call(void (*function)()) {
  getcontext(&helper_);
  helper_.uc_stack = {helper_stack_.data(), 0, helper_stack_.size()};
  helper_.uc_link = &resumption_;
  makecontext(&helper_, function, 0);
}

void Snapshot::save() {
  if (sharer_ == 0 && !space_.open()) throw std::system_error(errno, std::generic_category(), "cannot read /proc/self");
  prepare_to_call([] { snapshot->error_ = snapshot->copy_out() ? 0 : errno; });
  swapcontext(&resumption_, &helper_);
  if (error_ != 0) throw std::system_error(error_, std::generic_category(), "cannot save or restore the VM");
}

void Snapshot::restore(bool may_have_released) {
  may_have_released_ = may_have_released;
  prepare_to_call([] {
    if (!snapshot->copy_back()) _exit(kCannotRestore);
  });
  setcontext(&helper_);
  _exit(kCannotRestore);
}

}  // namespace

void* map_lasting(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  return memory;
}

void save_process() {
  if (snapshot == nullptr) snapshot = &make_lasting<Snapshot>();
  snapshot->save();
}

void restore_process(bool may_have_released) { snapshot->restore(may_have_released); }

}  // namespace heddle::runtime
