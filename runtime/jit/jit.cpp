#include "runtime/jit/jit.hpp"

#include <cstdio>

#include "runtime/classes/metadata.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jit/code_cache.hpp"
#include "runtime/jit/code_memory.hpp"
#include "runtime/jit/reports.hpp"
#include "runtime/jit/routines.hpp"
#include "runtime/jit/state.hpp"
#include "runtime/jit/tiering.hpp"

namespace heddle::runtime::jit {

void start(const Config& config) {
  shared.config = config;
  vm.loop_poll_interval = config.loop_poll_interval;
  if (config.mode == Mode::Off) return;
  if (!x64::is_supported()) {
    fmt::print(stderr, "heddle: interpreting only, since the JIT needs a processor with AVX2, BMI2 and FMA\n");
    return;
  }
  reserve_code_memory();
  const std::span<std::byte> memory(allocate_code(x64::kStubsSize), x64::kStubsSize);
  shared.stubs = x64::make_stubs(memory, serve, watcher != nullptr);
  shared.calls_until_trap = static_cast<int32_t>(config.deoptimise_every);
  // Every method holds this address, a snapshot's methods too.
  interpreter_entry = x64::make_jump(fixed_page(), shared.stubs.routine(Routine::CallUncompiled));
  start_reports(memory);
  start_code_cache();
  start_tiering();
}

}  // namespace heddle::runtime::jit
