#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "threading/options/parameter.hpp"

namespace heddle::runtime::jit {

enum class Mode : uint8_t { Off, On, Eager };

struct Config {
  Mode mode = Mode::On;
  /// Unless 0, compiled code gives its frame back to the interpreter at one call in so many.
  uint32_t deoptimise_every = 0;
  /// A method whose graph and machine code to print, as "java.lang.String.hashCode" or any tail of that.
  std::string dumped_method;
  bool writes_perf_map = false;
  /// As in `VmState`. It holds for the interpreter too.
  uint32_t loop_poll_interval = 1;
};

/// The arguments of `--jit` and `--polls`. Each throws std::invalid_argument with a one-line message.
void parse_jit(std::string_view specification, Config& config);
void parse_polls(std::string_view placement, Config& config);

std::span<const threading::Parameter<Config>> parameters();

/// As the options spell them.
std::string_view name_of(Mode mode);
std::string name_of_polls(const Config& config);

}  // namespace heddle::runtime::jit
