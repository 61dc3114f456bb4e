#include "runtime/jit/reports.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <system_error>

#include "runtime/classes/names.hpp"
#include "runtime/jit/jit.hpp"
#include "runtime/jit/state.hpp"
#include "threading/log.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::runtime::jit {
namespace {

using threading::Topic;

constinit threading::SpinLock lock;
Statistics& figures = *new Statistics;
constinit std::atomic<uint64_t> deoptimisations = 0;
constinit int perf_map = -1;

std::string name_of(const Method& method) {
  return fmt::format("{}.{}{}", external_name(*method.holder), method.name, method.descriptor);
}

std::string_view name_of(TrapReason reason) {
  constexpr std::string_view kNames[] = {"forced",       "new path",      "unresolved",  "exception",
                                         "new receiver", "hoisted check", "new handler", "intrinsic declined"};
  return kNames[static_cast<int>(reason)];
}

void add_to_perf_map(const std::byte* start, size_t size, std::string name) {
  std::ranges::replace(name, '\n', ' ');
  dprintf(perf_map, "%s", fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(start), size, name).c_str());
}

}  // namespace

std::string name_of(const InstalledCode& code) {
  return code.loop ? fmt::format("{} from bci {}", name_of(*code.method), code.loop->bci) : name_of(*code.method);
}

void start_reports(std::span<const std::byte> stubs) {
  if (!shared.config.writes_perf_map) return;
  // perf looks nowhere else.
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  perf_map = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (perf_map < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  add_to_perf_map(stubs.data(), stubs.size(), "(stubs)");
}

void report_compiled(const InstalledCode& code, uint32_t bytecode_size, int64_t nanoseconds) {
  if (perf_map >= 0) add_to_perf_map(code.start, code.size, name_of(code));
  if (is_logging(Topic::Jit)) {
    log(Topic::Jit, fmt::format("compiled {}: {} bytes of bytecode to {} in {}", name_of(code), bytecode_size,
                                code.size, threading::microseconds(nanoseconds)));
  }
  const std::lock_guard guard(lock);
  figures.compile_ns.record(nanoseconds);
  figures.loop_entries += code.loop ? 1 : 0;
  figures.bytecode_bytes += bytecode_size;
  figures.code_bytes += code.size;
}

void report_refused(const Method& method, std::string_view reason) {
  if (is_logging(Topic::Jit)) log(Topic::Jit, fmt::format("left {} interpreted: {}", name_of(method), reason));
  const std::lock_guard guard(lock);
  figures.refused_methods++;
}

void report_deoptimised(const InstalledCode& code, const Site& site, TrapReason reason) {
  deoptimisations.fetch_add(1, std::memory_order_relaxed);
  if (!is_logging(Topic::Jit)) return;
  const Scope& scope = code.scopes[site.scope];
  log(Topic::Jit, fmt::format("deoptimised {} at {} bci {}: {}", name_of(code), name_of(*scope.method), scope.bci,
                              code.is_invalid ? "invalidated" : name_of(reason)));
}

void report_invalidated(const InstalledCode& code, std::string_view cause) {
  if (is_logging(Topic::Jit)) log(Topic::Jit, fmt::format("invalidated {}: {}", name_of(code), cause));
  const std::lock_guard guard(lock);
  figures.invalidations++;
}

void report_freed(const InstalledCode& code) {
  const std::lock_guard guard(lock);
  figures.freed_code_bytes += code.size;
}

Statistics statistics() {
  const std::lock_guard guard(lock);
  Statistics snapshot = figures;
  snapshot.deoptimisations = deoptimisations;
  return snapshot;
}

}  // namespace heddle::runtime::jit
