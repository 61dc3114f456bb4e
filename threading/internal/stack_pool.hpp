#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "threading/config.hpp"
#include "threading/internal/stack.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

/// A worker's own list of unused stacks, hottest last.
using StackCache = std::vector<Stack*>;

/// Owns every stack. The lists of unused stacks are only hints: a shared one may have been given to a fiber since,
/// and then the next one shares it.
class StackPool {
 public:
  /// Maps the first stack, so that `take` always has one to share. Throws `std::bad_alloc`.
  explicit StackPool(const Config& config);

  /// A held stack for a fiber's first run: an unused one, a new one, or one to share, in that order of preference.
  /// Null if every stack is held and no other can be mapped.
  Stack* take(StackCache& cache) {
    if (cache.empty()) return take_slowly(cache);
    Stack* stack = cache.back();
    cache.pop_back();
    return stack->try_hold() ? stack : take_slowly(cache);
  }

  /// Lists a pooled stack that has lost its last user.
  void recycle(StackCache& cache, Stack& stack) {
    cache.push_back(&stack);
    if (cache.size() > 2 * kBatch) spill(cache);
  }

  /// A stack outside the pool. Throws `std::bad_alloc`.
  Stack& create_private(size_t host_size);
  void destroy_private(Stack& stack);

  /// Leaves the stack mapped for good, for a thread that will never leave it.
  void abandon_private(Stack& stack);

 private:
  static constexpr size_t kBatch = 8;

  [[nodiscard]] std::unique_ptr<Stack> map_pooled(size_t index) const;
  Stack* add(std::unique_ptr<Stack> stack);
  Stack* take_slowly(StackCache& cache);
  Stack* take_unused(StackCache& cache);
  Stack* take_shared();
  Stack* grow();
  void spill(StackCache& cache);

  const Config& config_;

  SpinLock lock_;
  std::vector<std::unique_ptr<Stack>> pooled_;
  std::vector<Stack*> shared_;
  std::vector<Stack*> unused_;
  size_t capacity_;
  size_t next_shared_ = 0;

  std::mutex private_mutex_;
  std::unordered_map<Stack*, std::unique_ptr<Stack>> private_;
};

}  // namespace heddle::threading
