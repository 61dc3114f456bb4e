#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "threading/scheduler.hpp"

namespace heddle::threading {

class TestFiber;
using Body = std::function<void(TestFiber&)>;

class TestFiber : public Fiber {
 public:
  explicit TestFiber(Body body = {}) : body_(std::move(body)) {}

  void run() override { body_(*this); }

  void finished() override {
    done_ = true;
    if (Fiber* joiner = joiner_.load()) unpark(*this, *joiner);
  }

  [[nodiscard]] bool interrupted() const override { return interrupted_; }
  [[nodiscard]] std::byte* host_frames_end() const override { return host_frames_base() + host_bytes; }
  [[nodiscard]] Site site() const override { return {label, "body", 1, 2}; }
  [[nodiscard]] std::string name() const override { return label; }

  void interrupt(Fiber& self) {
    interrupted_ = true;
    unpark(self, *this);
  }

  /// For one joiner.
  void join(Fiber& self) {
    joiner_ = &self;
    wait_until(self, WaitReason::Park, Deadline::never(), [this] { return done(); });
  }

  [[nodiscard]] bool done() const { return done_; }

  std::string label;
  size_t host_bytes = 0;

 private:
  Body body_;
  std::atomic<Fiber*> joiner_{nullptr};
  std::atomic<bool> done_{false};
  std::atomic<bool> interrupted_{false};
};

template <class Predicate>
void yield_until(Fiber& self, Predicate done) {
  while (!done()) yield(self);
}

/// Computes without ever giving way of its own accord.
inline void spin_until(Fiber& self, const std::atomic<bool>& flag) {
  while (!flag) poll(self);
}

inline void sleep_for(Fiber& self, int64_t duration_ns) {
  wait_until(self, WaitReason::Sleep, Deadline::after(duration_ns), [] { return false; });
}

inline void await_reason(Fiber& self, const Fiber& other, WaitReason reason) {
  yield_until(self, [&] { return other.wait().reason == reason; });
}

/// Runs each test at several worker counts. What fibers share belongs in the test's own frame, which never moves.
/// A property that fails by hanging is caught by the suite's time limit.
class SchedulerFixture : public testing::TestWithParam<unsigned>, public SchedulerHooks {
 protected:
  SchedulerFixture() { config.workers = GetParam(); }

  /// Made on first use, so a test may change `config` before.
  Scheduler& scheduler() {
    if (scheduler_ == nullptr) scheduler_ = std::make_unique<Scheduler>(config, *this);
    return *scheduler_;
  }

  TestFiber& create(Body body = {}) {
    const std::lock_guard guard(mutex_);
    return fibers_.emplace_back(std::move(body));
  }

  TestFiber& spawn(Body body, size_t private_stack_size = 0) {
    TestFiber& fiber = create(std::move(body));
    scheduler().spawn(fiber, private_stack_size);
    return fiber;
  }

  /// Runs `body` as the first fiber, on a private stack, and shuts the scheduler down when it returns.
  void run(const Body& body) {
    spawn(
        [&](TestFiber& self) {
          body(self);
          scheduler().stop();
        },
        config.stack_size);
    scheduler().run();
    shut_down();
  }

  void shut_down() { std::unique_ptr<Scheduler>().swap(scheduler_); }

  /// Runs `count` fibers, each with its index, and joins them.
  void run_all(Fiber& self, int count, const std::function<void(TestFiber&, int)>& body) {
    std::vector<TestFiber*> fibers;
    fibers.reserve(count);
    for (int index = 0; index < count; ++index) {
      fibers.push_back(&spawn([body, index](TestFiber& fiber) { body(fiber, index); }));
    }
    for (TestFiber* fiber : fibers) fiber->join(self);
  }

  void all_blocked() override {
    if (on_all_blocked) on_all_blocked();
  }

  Config config;
  std::function<void()> on_all_blocked;

 private:
  std::mutex mutex_;
  std::deque<TestFiber> fibers_;
  std::unique_ptr<Scheduler> scheduler_;
};

#define HEDDLE_SCHEDULER_SUITE(Suite)       \
  class Suite : public SchedulerFixture {}; \
  INSTANTIATE_TEST_SUITE_P(Workers, Suite, testing::Values(1U, 2U, 8U), testing::PrintToStringParamName())

}  // namespace heddle::threading
