#include "runtime/jdk/signals.hpp"

#include <csignal>
#include <cstring>

#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

int32_t find_signal(Thread& thread, Handle name) {
  const std::string wanted = to_utf8(require_non_null(thread, name).get());
  if (wanted == "IO") return SIGIO;  // The C library knows it as POLL.
  for (int number = 1; number < NSIG; number++) {
    const char* abbreviation = sigabbrev_np(number);
    if (abbreviation != nullptr && wanted == abbreviation) return number;
  }
  return -1;
}

}  // namespace

void add_signal_natives() {
  add_natives("jdk/internal/misc/Signal", {
                                              native<find_signal>("findSignal0"),
                                              leaf<set_signal_handler>("handle0"),
                                              leaf<[](int32_t number) { std::raise(number); }>("raise0"),
                                          });
}

}  // namespace heddle::runtime
