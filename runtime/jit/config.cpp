#include "runtime/jit/config.hpp"

#include <array>
#include <stdexcept>

#include "threading/options/quantities.hpp"
#include "threading/options/specification.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr std::array<std::string_view, 3> kModes{"off", "on", "eager"};
constexpr unsigned kMostCount = 1'000'000'000;

constexpr threading::Parameter<Config> kParameters[] = {
    {"deopt", "N", "leave compiled code at every Nth call, to test that",
     [](std::string_view value, Config& config) {
       config.deoptimise_every = threading::parse_count(value, 1, kMostCount);
     }},
    {"dump", "CLASS.METHOD", "print the method's graph and machine code on standard error",
     [](std::string_view value, Config& config) { config.dumped_method = value; }},
    {"perf", "true|false", "name compiled code for Linux perf, in /tmp/perf-PID.map",
     [](std::string_view value, Config& config) { config.writes_perf_map = threading::parse_bool(value); }},
};

}  // namespace

void parse_jit(std::string_view specification, Config& config) {
  threading::Specification parsed("--jit", specification);
  config = {.mode = static_cast<Mode>(threading::index_of_choice(parsed.name(), "JIT mode", kModes)),
            .dumped_method = {},
            .loop_poll_interval = config.loop_poll_interval};
  parsed.offer<Config>(kParameters, config);
  parsed.apply();
}

void parse_polls(std::string_view placement, Config& config) {
  constexpr std::string_view kEvery = "every=";
  if (placement.starts_with(kEvery)) {
    config.loop_poll_interval = threading::parse_count(placement.substr(kEvery.size()), 1, kMostCount);
  } else if (placement == "loops" || placement == "calls") {
    config.loop_poll_interval = placement == "loops" ? 1 : 0;
  } else {
    throw std::invalid_argument("choose from loops, every=N and calls");
  }
}

std::span<const threading::Parameter<Config>> parameters() { return kParameters; }

std::string_view name_of(Mode mode) { return kModes[static_cast<size_t>(mode)]; }

std::string name_of_polls(const Config& config) {
  const uint32_t interval = config.loop_poll_interval;
  return interval == 0 ? "calls" : interval == 1 ? "loops" : "every=" + std::to_string(interval);
}

}  // namespace heddle::runtime::jit
