#pragma once

#include <utility>

#include "threading/fiber.hpp"

namespace heddle::threading {

/// An intrusive queue of ready fibers, for policies. A fiber is on at most one. Not synchronised.
class FiberQueue {
 public:
  /// The queue, oldest first, of a chain that was built by linking each new fiber to the one before.
  static FiberQueue reversed(Fiber* newest) {
    FiberQueue queue;
    while (newest != nullptr) queue.push_front(*std::exchange(newest, newest->control().next_ready));
    return queue;
  }

  [[nodiscard]] bool empty() const { return head_ == nullptr; }

  void push_back(Fiber& fiber) {
    fiber.control().next_ready = nullptr;
    (empty() ? head_ : tail_->control().next_ready) = &fiber;
    tail_ = &fiber;
  }

  void push_front(Fiber& fiber) {
    if (empty()) tail_ = &fiber;
    fiber.control().next_ready = head_;
    head_ = &fiber;
  }

  /// Moves all of `other` to the back.
  void append(FiberQueue& other) {
    if (other.empty()) return;
    (empty() ? head_ : tail_->control().next_ready) = std::exchange(other.head_, nullptr);
    tail_ = other.tail_;
  }

  /// Null when the queue is empty.
  Fiber* pop_front() {
    Fiber* fiber = head_;
    if (fiber != nullptr) head_ = fiber->control().next_ready;
    return fiber;
  }

 private:
  Fiber* head_ = nullptr;
  Fiber* tail_ = nullptr;
};

}  // namespace heddle::threading
