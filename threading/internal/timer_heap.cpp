#include "threading/internal/timer_heap.hpp"

#include "threading/internal/os.hpp"

namespace heddle::threading {

void TimerHeap::add(Fiber& fiber, Deadline deadline) {
  const std::lock_guard guard(lock_);
  heap_.emplace_back();
  sift(heap_.size() - 1, {deadline.ns(), &fiber});
  publish_earliest();
  if (!fiber.background()) add_unshared(foreground_, 1);
}

bool TimerHeap::cancel(Fiber& fiber) {
  const std::lock_guard guard(lock_);
  if (!fiber.background()) add_unshared(foreground_, -1);
  const uint32_t slot = fiber.control().timer_slot;
  if (slot == FiberControl::kNoTimer) return false;
  remove(slot);
  return true;
}

Fiber& TimerHeap::remove(size_t slot) {
  Fiber& fiber = *heap_[slot].fiber;
  const Timer last = heap_.back();
  heap_.pop_back();
  if (slot < heap_.size()) sift(slot, last);
  fiber.control().timer_slot = FiberControl::kNoTimer;
  publish_earliest();
  return fiber;
}

/// Fills the vacant `slot` with `timer`, moving it up or down to where it belongs.
void TimerHeap::sift(size_t slot, Timer timer) {
  for (; slot > 0 && timer.due_ns < heap_[(slot - 1) / 2].due_ns; slot = (slot - 1) / 2) {
    place(slot, heap_[(slot - 1) / 2]);
  }
  for (size_t child = 2 * slot + 1; child < heap_.size(); slot = child, child = 2 * slot + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].due_ns < heap_[child].due_ns) ++child;
    if (timer.due_ns <= heap_[child].due_ns) break;
    place(slot, heap_[child]);
  }
  place(slot, timer);
}

void TimerHeap::place(size_t slot, Timer timer) {
  heap_[slot] = timer;
  timer.fiber->control().timer_slot = slot;
}

void TimerHeap::publish_earliest() {
  const int64_t earliest = heap_.empty() ? Deadline::never().ns() : heap_.front().due_ns;
  if (earliest != earliest_ns_.load(std::memory_order_relaxed)) earliest_ns_.store(earliest);
}

}  // namespace heddle::threading
