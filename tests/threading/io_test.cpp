#include "threading/io.hpp"

#include <fcntl.h>
#include <poll.h>

#include <latch>
#include <stdexcept>

#include "tests/threading/fixture.hpp"
#include "tests/threading/pipe.hpp"
#include "threading/offload.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {
namespace {

HEDDLE_SCHEDULER_SUITE(BlockingIo);

Body expect_wait(int fd, int events, IoResult expected) {
  return [=](TestFiber& self) { EXPECT_EQ(wait_for_io(self, fd, events, Deadline::never(), true), expected); };
}

TEST_P(BlockingIo, ManyConnectionsEcho) {
  config.stack_pool_size = 4;
  const std::array<Pipe, 16> pipes;
  std::atomic<int> reports{0};
  on_all_blocked = [&] { ++reports; };
  run([&](TestFiber& self) {
    run_all(self, 2 * pipes.size(), [&](TestFiber& fiber, int index) {
      const int fd = pipes[index / 2][index % 2];
      for (int round = 0; round < 100; ++round) {
        ASSERT_TRUE(index % 2 == 1 || send_byte(fd));
        if (index % 4 < 2) yield_before_io(fiber);
        while (!receive_byte(fd)) ASSERT_EQ(wait_for_io(fiber, fd, POLLIN, Deadline::never()), IoResult::Ready);
        ASSERT_TRUE(index % 2 == 0 || send_byte(fd));
      }
    });
  });
  EXPECT_EQ(reports, 0);
}

TEST_P(BlockingIo, AFiberYieldsBeforeIoOnlyAmongQuickOnes) {
  config.workers = 1;
  config.slice_ns = 0;
  run([&](TestFiber& self) {
    TestFiber& first = spawn([](TestFiber&) {});
    yield_before_io(self);
    EXPECT_FALSE(first.done());
    for (int turn = 0; turn < 100; ++turn) yield(self);
    TestFiber& second = spawn([](TestFiber&) {});
    yield_before_io(self);
    EXPECT_TRUE(second.done());
  });
}

TEST_P(BlockingIo, WaitersOnOneDescriptorWakeForTheirOwnEvents) {
  const Pipe pipe;
  while (send_byte(pipe[0])) {
  }
  run([&](TestFiber& self) {
    TestFiber& writer = spawn(expect_wait(pipe[0], POLLOUT, IoResult::Ready));
    TestFiber& reader = spawn(expect_wait(pipe[0], POLLIN, IoResult::Ready));
    TestFiber& second_reader = spawn(expect_wait(pipe[0], POLLIN, IoResult::Ready));
    for (TestFiber* fiber : {&writer, &reader, &second_reader}) await_reason(self, *fiber, WaitReason::Io);
    EXPECT_TRUE(send_byte(pipe[1]));
    reader.join(self);
    second_reader.join(self);
    EXPECT_FALSE(writer.done());
    while (receive_byte(pipe[1])) {
    }
    writer.join(self);
  });
}

TEST_P(BlockingIo, IsNoticedWhileAllWorkersCompute) {
  const Pipe pipe;
  std::atomic<unsigned> spinning{0};
  std::atomic<bool> done{false};
  run([&](TestFiber& self) {
    for (unsigned index = 0; index < config.workers; ++index) {
      spawn([&](TestFiber& fiber) {
        if (++spinning == config.workers) send_byte(pipe[1]);
        spin_until(fiber, done);
      });
    }
    EXPECT_EQ(wait_for_io(self, pipe[0], POLLIN, Deadline::never()), IoResult::Ready);
    done = true;
  });
}

TEST_P(BlockingIo, EndsOnTimeoutInterruptCancellationAndHangUp) {
  const Pipe pipe;
  run([&](TestFiber& self) {
    EXPECT_EQ(wait_for_io(self, pipe[0], POLLIN, Deadline::after(kMillisecond)), IoResult::TimedOut);
    const auto end_wait = [&](IoResult expected, auto how) {
      TestFiber& waiter = spawn(expect_wait(pipe[0], POLLIN, expected));
      await_reason(self, waiter, WaitReason::Io);
      how(waiter);
      waiter.join(self);
    };
    end_wait(IoResult::Interrupted, [&](TestFiber& waiter) { waiter.interrupt(self); });
    end_wait(IoResult::Cancelled, [&](TestFiber& waiter) { cancel_io(self, waiter); });
    end_wait(IoResult::Cancelled, [&](TestFiber&) { cancel_io(self, pipe[0]); });
    cancel_io(self, self);
    EXPECT_EQ(wait_for_io(self, pipe[0], POLLIN, Deadline::never()), IoResult::Cancelled);
    end_wait(IoResult::Ready, [&](TestFiber&) { shutdown(pipe[1], SHUT_RDWR); });
  });
}

TEST_P(BlockingIo, ReusedNumberHearsOnlyItsNewFile) {
  const Pipe old_file;
  const Pipe new_file;
  const int fd = dup(old_file[0]);
  run([&](TestFiber& self) {
    EXPECT_EQ(wait_for_io(self, fd, POLLIN, Deadline::after(0)), IoResult::TimedOut);
    dup2(new_file[0], fd);
    EXPECT_TRUE(send_byte(old_file[1]));
    EXPECT_EQ(wait_for_io(self, fd, POLLIN, Deadline::after(3 * kMillisecond)), IoResult::TimedOut);
    EXPECT_TRUE(send_byte(new_file[1]));
    EXPECT_EQ(wait_for_io(self, fd, POLLIN, Deadline::never()), IoResult::Ready);
  });
  close(fd);
}

TEST_P(BlockingIo, WhatCannotBePolledIsReady) {
  const int fd = open("/dev/null", O_RDONLY);
  run([&](TestFiber& self) {
    EXPECT_EQ(wait_for_io(self, fd, POLLIN, Deadline::never()), IoResult::Ready);
    EXPECT_EQ(wait_for_io(self, -1, POLLIN, Deadline::never()), IoResult::Ready);
  });
  close(fd);
}

TEST_P(BlockingIo, OffloadedCallsWaitForNothingElse) {
  config.stack_pool_size = 1;
  constexpr int kFibers = 12;
  std::latch together(kFibers);
  std::atomic<int> reports{0};
  on_all_blocked = [&] { ++reports; };
  run([&](TestFiber& self) {
    run_all(self, kFibers, [&](TestFiber& fiber, int index) {
      stop_the_world(fiber, Cause::Gc, [] {});
      const auto call = [latch = &together, index] {
        latch->arrive_and_wait();
        return index;
      };
      EXPECT_EQ(offload(fiber, call), index);
    });
    EXPECT_THROW(offload(self, [] { throw std::runtime_error("no such host"); }), std::runtime_error);
  });
  EXPECT_EQ(reports, 0);
}

}  // namespace
}  // namespace heddle::threading
