#include "gc/tracing/worklist.hpp"

#include <algorithm>
#include <mutex>

#include "threading/internal/os.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kSmallestWorklist = 512;
/// Bounds the time for which a thread that shares is not tracing.
constexpr size_t kLargestOffer = 4096;

}  // namespace

void Worklist::make_room() {
  const size_t capacity = std::max(kSmallestWorklist, 2 * size());
  auto larger = std::make_unique<Ref[]>(capacity);
  top_ = std::copy(bottom_, top_, larger.get());
  storage_ = std::move(larger);
  bottom_ = storage_.get();
  end_ = bottom_ + capacity;
}

void WorkPool::share(Worklist& work) {
  std::vector<Ref> offer(std::min(work.size() / 2, kLargestOffer));
  for (Ref& object : offer) object = work.pop_oldest();
  const std::lock_guard guard(lock_);
  offers_.push_back(std::move(offer));
  hungry_ = false;
  ++news_;
}

bool WorkPool::refill(Worklist& work, bool was_busy) {
  std::unique_lock guard(lock_);
  if (was_busy && --busy_ == 0) ++news_;
  while (offers_.empty()) {
    if (busy_ == 0) return false;
    hungry_ = true;
    const unsigned seen = news_;
    guard.unlock();
    for (threading::Backoff backoff; news_ == seen;) backoff.pause();
    guard.lock();
  }
  const std::vector<Ref> offer = std::move(offers_.back());
  offers_.pop_back();
  ++busy_;
  guard.unlock();
  for (const Ref object : offer) work.push(object);
  return true;
}

}  // namespace heddle::gc
