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
  const size_t capacity = std::max(kSmallestWorklist, 2 * object_count());
  auto larger = std::make_unique<Ref[]>(capacity);
  top_ = std::copy(bottom_, top_, larger.get());
  storage_ = std::move(larger);
  bottom_ = storage_.get();
  end_ = bottom_ + capacity;
}

void Worklist::push(std::span<Ref> slots) { runs_.push_back(slots); }

std::span<Ref> Worklist::pop_slice() {
  std::span<Ref>& run = runs_.back();
  const std::span<Ref> slice = run.first(std::min(kSlice, run.size()));
  run = run.subspan(slice.size());
  if (run.empty()) runs_.pop_back();
  return slice;
}

Worklist Worklist::split() {
  Worklist half;
  for (size_t count = std::min(object_count() / 2, kLargestOffer); count > 0; --count) half.push(pop_oldest());
  if (runs_.size() == 1 && runs_.back().size() > kSlice) {
    const std::span<Ref> run = runs_.back();
    runs_ = {run.first(run.size() / 2), run.subspan(run.size() / 2)};
  }
  const auto middle = runs_.end() - static_cast<ptrdiff_t>(runs_.size() / 2);
  half.runs_.assign(middle, runs_.end());
  runs_.erase(middle, runs_.end());
  return half;
}

void WorkPool::share(Worklist& work) {
  Worklist offer = work.split();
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
  work = std::move(offers_.back());
  offers_.pop_back();
  ++busy_;
  return true;
}

}  // namespace heddle::gc
