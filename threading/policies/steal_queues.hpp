#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>

#include "threading/fiber_queue.hpp"
#include "threading/internal/os.hpp"
#include "threading/spin_lock.hpp"

// The places in which the `steal` policy keeps one worker's fibers. Methods are for that worker, unless they say
// otherwise. Each place has a `Mark`, from which a thief can tell later whether a fiber has been left waiting.

namespace heddle::threading {

using Mark = int64_t;

/// Room for one fiber.
class RunNext {
 public:
  /// Any thread.
  [[nodiscard]] Fiber* peek() const { return fiber_.load(std::memory_order_relaxed); }
  [[nodiscard]] Mark mark() const { return fills_.load(std::memory_order_relaxed); }
  Fiber* take() { return peek() == nullptr ? nullptr : fiber_.exchange(nullptr, std::memory_order_acquire); }

  bool try_fill(Fiber& fiber) {
    if (peek() != nullptr) return false;
    add_unshared(fills_, 1);
    fiber_.store(&fiber, std::memory_order_release);
    return true;
  }

 private:
  std::atomic<Fiber*> fiber_{nullptr};
  std::atomic<Mark> fills_{0};
};

/// Two queues, oldest first, under one lock and one count.
class RunQueues {
 public:
  enum Lane : uint8_t { kSignalled, kOrdinary };

  void push(Lane lane, Fiber& fiber) {
    const std::lock_guard guard(lock_);
    lanes_[lane].push_back(fiber);
    add_unshared(pushed_, 1);
  }

  void push_front(Fiber& fiber) {
    const std::lock_guard guard(lock_);
    lanes_[kOrdinary].push_front(fiber);
    add_unshared(pushed_, 1);
  }

  Fiber* pop(Lane lane) {
    if (size() == 0) return nullptr;
    const std::lock_guard guard(lock_);
    Fiber* fiber = lanes_[lane].pop_front();
    if (fiber != nullptr) add_unshared(taken_, 1);
    return fiber;
  }

  /// Any thread.
  [[nodiscard]] int64_t size() const { return mark() - taken_.load(std::memory_order_relaxed); }
  [[nodiscard]] Mark mark() const { return pushed_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool has_waited_since(Mark mark) const { return taken_.load(std::memory_order_relaxed) < mark; }

  /// Any thread: up to `count` of the fibers that have waited longest.
  FiberQueue take_oldest(int64_t count) {
    FiberQueue batch;
    if (count <= 0) return batch;
    const std::lock_guard guard(lock_);
    count = std::min(count, size());
    for (int64_t moved = 0; moved < count; ++moved) {
      batch.push_back(*lanes_[lanes_[kSignalled].empty() ? kOrdinary : kSignalled].pop_front());
    }
    add_unshared(taken_, count);
    return batch;
  }

  /// Moves every fiber to the back of the ordinary lane of another worker.
  void pass_to(RunQueues& other) {
    FiberQueue all;
    std::unique_lock own(lock_);
    const int64_t count = size();
    for (FiberQueue& lane : lanes_) all.append(lane);
    add_unshared(taken_, count);
    own.unlock();
    const std::lock_guard guard(other.lock_);
    other.lanes_[kOrdinary].append(all);
    add_unshared(other.pushed_, count);
  }

 private:
  SpinLock lock_;
  FiberQueue lanes_[2];
  std::atomic<int64_t> pushed_{0};
  std::atomic<int64_t> taken_{0};
};

/// Fibers that have yet to start, in families: the children of one run of their parent. The latest family goes first,
/// in the order of spawning, which walks a tree of fibers depth first. Thieves take from the other end, near the root.
class Newcomers {
 public:
  void add(Fiber& child, const Fiber* parent) {
    const std::lock_guard guard(lock_);
    if (entries_.empty()) add_unshared(fills_, 1);
    entries_.push_back({&child, parent});
    ++unturned_;
    add_unshared(size_, 1);
  }

  /// The next fiber, unless `parent` is given and did not spawn it.
  Fiber* pop(const Fiber* parent) {
    const std::lock_guard guard(lock_);
    if (unturned_ > 1) std::reverse(entries_.end() - unturned_, entries_.end());
    unturned_ = 0;
    if (entries_.empty() || (parent != nullptr && parent != entries_.back().parent)) return nullptr;
    Fiber* fiber = entries_.back().child;
    entries_.pop_back();
    add_unshared(size_, -1);
    return fiber;
  }

  /// Any thread.
  [[nodiscard]] int64_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] Mark mark() const { return fills_.load(std::memory_order_relaxed); }

  /// Any thread.
  FiberQueue take_oldest(int64_t count) {
    FiberQueue batch;
    const std::lock_guard guard(lock_);
    for (; count > 0 && !entries_.empty(); --count) {
      batch.push_back(*entries_.front().child);
      entries_.pop_front();
      add_unshared(size_, -1);
    }
    unturned_ = std::min(unturned_, size());
    return batch;
  }

 private:
  struct Entry {
    Fiber* child;
    /// Only compared: it may be gone.
    const Fiber* parent;
  };

  std::atomic<int64_t> size_{0};
  std::atomic<Mark> fills_{0};
  SpinLock lock_;
  /// The next to run is at the back, once the last `unturned_`, the family being spawned, are reversed.
  std::deque<Entry> entries_;
  int64_t unturned_ = 0;
};

}  // namespace heddle::threading
