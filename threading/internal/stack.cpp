#include "threading/internal/stack.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "threading/internal/carrier.hpp"
#include "threading/internal/context.hpp"
#include "threading/internal/packed_stacks.hpp"

namespace heddle::threading {
namespace {

constexpr size_t kPage = 4096;
/// Wide, because C code that is built without stack probes can step over one page.
constexpr size_t kGuardSize = 16 * kPage;
constexpr size_t kColours = 16;
constexpr size_t kLargestPart = size_t{1} << 40;

size_t whole_pages(size_t size) { return (size + kPage - 1) / kPage * kPage; }

/// They have mostly left the cache, and can come back while the occupant is saved.
void prefetch_saved_bytes(const FiberControl& control) {
  constexpr size_t kMost = 16 * kCacheLine;
  if (control.saved == nullptr || control.is_packed) return;
  for (size_t at = 0; at < std::min<size_t>(control.saved_size, kMost); at += kCacheLine) {
    __builtin_prefetch(control.saved + at);
  }
}

}  // namespace

Stack::Stack(size_t native_size, size_t host_size, size_t colour, Use use) : use_(use) {
  if (native_size > kLargestPart || host_size > kLargestPart) throw std::bad_alloc();
  const size_t below = whole_pages(native_size) + kPage / 2 + colour % kColours * kCacheLine;
  mapped_size_ = whole_pages(kGuardSize + below + host_size + kHostFramesReserve);
  void* memory = mmap(nullptr, mapped_size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  bottom = static_cast<std::byte*>(memory) + kGuardSize;
  origin = bottom + below;
  limit = origin + host_size;
  if (mprotect(bottom, mapped_size_ - kGuardSize, PROT_READ | PROT_WRITE) != 0) {
    munmap(memory, mapped_size_);
    throw std::bad_alloc();
  }
  constexpr size_t kHugePage = size_t{2} << 20;
  if (mapped_size_ >= kHugePage) madvise(memory, mapped_size_, MADV_NOHUGEPAGE);
}

Stack::~Stack() {
  if (occupant_ != nullptr) unpoison(bottom, origin - bottom);
  munmap(bottom - kGuardSize, mapped_size_);
}

bool Stack::hold_or_queue_contended(Fiber& fiber) {
  uintptr_t state = state_.load(std::memory_order_relaxed);
  uintptr_t wanted = 0;
  do {
    fiber.control().next_ready = reinterpret_cast<Fiber*>(state & ~kHeld);
    wanted = state == kFree ? kHeld : reinterpret_cast<uintptr_t>(&fiber) | kHeld;
  } while (!state_.compare_exchange_weak(state, wanted, std::memory_order_acq_rel, std::memory_order_relaxed));
  return state == kFree;
}

void Stack::replace_occupant(Fiber& fiber) {
  prefetch_saved_bytes(fiber.control());
  if (occupant_ != nullptr) {
    save(*occupant_);
    // Frames have holes. Leftovers there would make a new fiber's bytes unlike those of others, and so pack badly.
    const FiberControl& evicted = occupant_->control();
    if (fiber.control().saved == nullptr) std::memset(origin - evicted.saved_below, 0, evicted.saved_size);
  }
  if (fiber.control().saved != nullptr) restore(fiber);
  occupant_ = &fiber;
}

void Stack::save(Fiber& fiber) {
  FiberControl& control = fiber.control();
  const Context& lowest = control.on_carrier_stack ? control.carrier->outer_context() : control.context;
  const auto* begin = static_cast<const std::byte*>(lowest.sp);
  const size_t size = fiber.host_frames_end() - begin;
  if (size > UINT32_MAX) fatal("a fiber that shares its stack has more than 4 GiB of frames");
  unpoison(begin, size);
  control.saved = new std::byte[size];
  control.saved_below = origin - begin;
  control.saved_size = size;
  std::memcpy(control.saved, begin, size);
  // It has stayed parked through a collection, when it could not be packed.
  if (!control.has_run) pack_saved_bytes(control);
}

void Stack::restore(Fiber& fiber) {
  FiberControl& control = fiber.control();
  if (control.is_packed) return unpack_saved_bytes(control, origin - control.saved_below);
  std::memcpy(origin - control.saved_below, control.saved, control.saved_size);
  delete[] control.saved;
  control.saved = nullptr;
}

void Fiber::unpack_stack() const {
  auto& control = const_cast<FiberControl&>(control_);
  auto* bytes = new std::byte[control.saved_size];
  unpack_saved_bytes(control, bytes);
  control.saved = bytes;
}

}  // namespace heddle::threading
