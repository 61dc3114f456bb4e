#include "src/explore/child.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "runtime/explore/replay.hpp"
#include "src/errors.hpp"

namespace heddle::cli {

Child::Child(const std::function<void(int socket)>& body) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("cannot make a socket: {}", std::strerror(errno));
  socket_.reset(ends[0]);
  const Descriptor other_end(ends[1]);
  const pid_t parent = getpid();
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) fail("cannot start a process: {}", std::strerror(errno));
  if (pid_ != 0) return;

  socket_.reset();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (getppid() == parent) body(other_end.get());
  } catch (const std::exception& error) {
    print_error(error);
  }
  _exit(runtime::kTrouble);
}

Child::~Child() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  wait();
}

int Child::wait() {
  int status = 0;
  const pid_t pid = std::exchange(pid_, 0);
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace heddle::cli
