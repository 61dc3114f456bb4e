#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

namespace heddle::threading {

class Fiber;

/// Fibers by least key, and in order of arrival among equals. Not synchronised.
class KeyedQueue {
 public:
  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] int64_t least_key() const { return std::get<0>(heap_.top()); }

  void push(int64_t key, Fiber& fiber) { heap_.emplace(key, arrivals_++, &fiber); }

  Fiber& pop() {
    Fiber* fiber = std::get<2>(heap_.top());
    heap_.pop();
    return *fiber;
  }

 private:
  using Entry = std::tuple<int64_t, uint64_t, Fiber*>;

  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
  uint64_t arrivals_ = 0;
};

}  // namespace heddle::threading
