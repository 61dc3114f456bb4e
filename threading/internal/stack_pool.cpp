#include "threading/internal/stack_pool.hpp"

#include <algorithm>
#include <new>
#include <tuple>
#include <utility>

namespace heddle::threading {

StackPool::StackPool(const Config& config) : config_(config), capacity_(config.stack_pool_size) {
  unused_.push_back(add(map_pooled(0)));
}

/// Few are shared, so that they stay in the cache while a crowd takes turns on them, but enough for workers seldom to
/// want the same one. They are spread over the pool in case it cannot grow to its full size.
std::unique_ptr<Stack> StackPool::map_pooled(size_t index) const {
  constexpr size_t kSharedPerWorker = 32;
  const size_t stride = std::max<size_t>(1, config_.stack_pool_size / (kSharedPerWorker * config_.workers));
  const bool is_shared = index % stride == 0 || index >= config_.stack_pool_size;
  return std::make_unique<Stack>(config_.native_stack_size + config_.stack_size, config_.stack_size, index,
                                 is_shared ? Stack::Use::Shared : Stack::Use::Exclusive);
}

Stack* StackPool::add(std::unique_ptr<Stack> stack) {
  Stack* added = pooled_.emplace_back(std::move(stack)).get();
  if (added->shared()) shared_.push_back(added);
  return added;
}

Stack* StackPool::take_slowly(StackCache& cache) {
  {
    const std::lock_guard guard(lock_);
    if (Stack* stack = take_unused(cache)) return stack;
    if (pooled_.size() >= capacity_) {
      if (Stack* stack = take_shared()) return stack;
    }
  }
  // A pool whose stacks are all held grows past its capacity, by at most one for each running OS thread.
  return grow();
}

Stack* StackPool::take_unused(StackCache& cache) {
  while (!unused_.empty()) {
    Stack* stack = unused_.back();
    unused_.pop_back();
    if (!stack->try_hold()) continue;
    for (; cache.size() < kBatch && !unused_.empty(); unused_.pop_back()) cache.push_back(unused_.back());
    return stack;
  }
  return nullptr;
}

Stack* StackPool::take_shared() {
  for (size_t tried = 0; tried < shared_.size(); ++tried) {
    if (++next_shared_ >= shared_.size()) next_shared_ = 0;
    if (shared_[next_shared_]->try_hold()) return shared_[next_shared_];
  }
  return nullptr;
}

Stack* StackPool::grow() {
  std::unique_lock guard(lock_);
  const size_t index = pooled_.size();
  guard.unlock();
  try {
    std::unique_ptr<Stack> stack = map_pooled(index);
    stack->try_hold();
    guard.lock();
    return add(std::move(stack));
  } catch (const std::bad_alloc&) {
    if (!guard.owns_lock()) guard.lock();
    capacity_ = pooled_.size();
    return take_shared();
  }
}

void StackPool::spill(StackCache& cache) {
  const std::lock_guard guard(lock_);
  unused_.insert(unused_.end(), cache.begin(), cache.begin() + kBatch);
  cache.erase(cache.begin(), cache.begin() + kBatch);
}

Stack& StackPool::create_private(size_t host_size) {
  auto owned = std::make_unique<Stack>(config_.native_stack_size + host_size, host_size, 0, Stack::Use::Private);
  Stack& stack = *owned;
  const std::lock_guard guard(private_mutex_);
  private_.emplace(&stack, std::move(owned));
  return stack;
}

void StackPool::destroy_private(Stack& stack) {
  const std::lock_guard guard(private_mutex_);
  private_.erase(&stack);
}

void StackPool::abandon_private(Stack& stack) {
  const std::lock_guard guard(private_mutex_);
  std::ignore = private_.at(&stack).release();
}

}  // namespace heddle::threading
