#include "threading/internal/reactor.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <span>
#include <system_error>

namespace heddle::threading {
namespace {

static_assert(POLLIN == EPOLLIN && POLLOUT == EPOLLOUT && POLLPRI == EPOLLPRI);

constexpr uint32_t kAnyEvent = ~0U;
constexpr int kGenerationShift = 32;

[[noreturn]] void fail(int error) { throw std::system_error(error, std::generic_category(), "cannot wait for I/O"); }

}  // namespace

Reactor::~Reactor() {
  if (epoll_fd_ >= 0) close(epoll_fd_);
  if (doorbell_fd_ >= 0) close(doorbell_fd_);
}

void Reactor::open() {
  if (opened_.load(std::memory_order_acquire)) return;
  const std::lock_guard guard(open_mutex_);
  if (epoll_fd_ < 0) epoll_fd_ = epoll_create1(EPOLL_CLOEXEC);
  if (epoll_fd_ < 0) fail(errno);
  if (doorbell_fd_ < 0) doorbell_fd_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (doorbell_fd_ < 0) fail(errno);
  opened_.store(true, std::memory_order_release);
}

/// Asks for the events of all of the descriptor's waiters. Returns zero or an `errno` value.
int Reactor::arm(int fd, Descriptor& descriptor) const {
  epoll_event event{EPOLLONESHOT, {}};
  for (Fiber* waiter = descriptor.waiters.front(); waiter != nullptr; waiter = descriptor.waiters.after(*waiter)) {
    event.events |= waiter->control().io_events;
  }
  event.data.u64 = uint64_t{descriptor.generation + 1} << kGenerationShift | static_cast<uint32_t>(fd);
  const bool armed = epoll_ctl(epoll_fd_, EPOLL_CTL_MOD, fd, &event) == 0 ||
                     (errno == ENOENT && epoll_ctl(epoll_fd_, EPOLL_CTL_ADD, fd, &event) == 0);
  if (!armed) return errno;
  ++descriptor.generation;
  return 0;
}

bool Reactor::begin_wait(Fiber& self, int fd, int events) {
  open();
  Shard& shard = shard_of(fd);
  const std::lock_guard guard(shard.mutex);
  Descriptor& descriptor = shard.descriptors[fd];
  self.control().io_events = (events & (POLLIN | POLLOUT | POLLPRI)) | POLLERR | POLLHUP;
  descriptor.waiters.push_back(self);
  if (const int error = arm(fd, descriptor)) {
    descriptor.waiters.remove(self);
    // A closed descriptor's number may even have gone to the epoll instance itself, which gives EINVAL.
    if (error == EPERM || error == EBADF || error == EINVAL) return false;
    fail(error);
  }
  self.control().node_state.store(NodeState::Waiting, std::memory_order_relaxed);
  waiters_.fetch_add(1);
  return true;
}

NodeState Reactor::end_wait(Fiber& self, int fd) {
  Shard& shard = shard_of(fd);
  // Taken even after a wake, so that the fiber cannot finish while its waker still touches it.
  const std::lock_guard guard(shard.mutex);
  const NodeState state = self.control().node_state.load(std::memory_order_relaxed);
  if (state == NodeState::Waiting) shard.descriptors[fd].waiters.remove(self);
  self.control().node_state.store(NodeState::Detached, std::memory_order_relaxed);
  waiters_.fetch_sub(1);
  return state;
}

void Reactor::wake(WorkerState& worker, Descriptor& descriptor, uint32_t events, NodeState outcome) {
  for (Fiber* next = descriptor.waiters.front(); next != nullptr;) {
    Fiber& waiter = *next;
    next = descriptor.waiters.after(waiter);
    if ((waiter.control().io_events & events) == 0) continue;
    descriptor.waiters.remove(waiter);
    waiter.control().node_state.store(outcome, std::memory_order_release);
    worker.wake(waiter, Readiness::Signalled);
  }
}

void Reactor::cancel(WorkerState& worker, int fd) {
  Shard& shard = shard_of(fd);
  const std::lock_guard guard(shard.mutex);
  const auto found = shard.descriptors.find(fd);
  if (found != shard.descriptors.end()) wake(worker, found->second, kAnyEvent, NodeState::Cancelled);
}

void Reactor::poll_kernel(WorkerState& worker) {
  std::array<epoll_event, 128> events;
  const int count = epoll_wait(epoll_fd_, events.data(), events.size(), 0);
  if (count <= 0) return;
  for (const epoll_event& event : std::span(events).first(count)) {
    const auto fd = static_cast<int>(static_cast<uint32_t>(event.data.u64));
    Shard& shard = shard_of(fd);
    const std::lock_guard guard(shard.mutex);
    Descriptor& descriptor = shard.descriptors[fd];
    if (descriptor.generation != event.data.u64 >> kGenerationShift) continue;
    wake(worker, descriptor, event.events, NodeState::Granted);
    // Those that cannot be armed again retry their call, and learn why from that.
    if (!descriptor.waiters.empty() && arm(fd, descriptor) != 0)
      wake(worker, descriptor, kAnyEvent, NodeState::Granted);
  }
}

void Reactor::sleep(Doorbell& doorbell, Deadline deadline) {
  if (!has_waiters() || attended_.exchange(true)) return doorbell.wait(deadline);
  doorbell.wait_for_readable(epoll_fd_, doorbell_fd_, deadline);
  attended_.store(false);
}

}  // namespace heddle::threading
