#pragma once

#include "threading/fiber.hpp"

namespace heddle::threading {

/// A one-word circular list of waiting fibers, with removal from the middle. Not synchronised.
class WaiterList {
 public:
  [[nodiscard]] bool empty() const { return head_ == nullptr; }
  [[nodiscard]] Fiber* front() const { return head_; }
  [[nodiscard]] Fiber* back() const { return empty() ? nullptr : head_->control().previous_waiter; }

  /// The fiber after `fiber`, or null at the end.
  [[nodiscard]] Fiber* after(Fiber& fiber) const {
    Fiber* next = fiber.control().next_waiter;
    return next == head_ ? nullptr : next;
  }

  void push_back(Fiber& fiber) {
    FiberControl& node = fiber.control();
    if (empty()) {
      head_ = node.next_waiter = node.previous_waiter = &fiber;
      return;
    }
    node.next_waiter = head_;
    node.previous_waiter = head_->control().previous_waiter;
    node.previous_waiter->control().next_waiter = &fiber;
    head_->control().previous_waiter = &fiber;
  }

  void push_front(Fiber& fiber) {
    push_back(fiber);
    head_ = &fiber;
  }

  void remove(Fiber& fiber) {
    const FiberControl& node = fiber.control();
    if (head_ == &fiber) head_ = after(fiber);
    node.previous_waiter->control().next_waiter = node.next_waiter;
    node.next_waiter->control().previous_waiter = node.previous_waiter;
  }

 private:
  Fiber* head_ = nullptr;
};

}  // namespace heddle::threading
