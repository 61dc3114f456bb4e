#include "threading/policies/catalog.hpp"

#include <array>

#include "threading/options/refuse.hpp"
#include "threading/options/specification.hpp"
#include "threading/policies/plugin.hpp"
#include "threading/policies/verifier.hpp"

namespace heddle::threading {
namespace {

/// The ticker cannot keep time more finely.
constexpr int64_t kShortestSliceNs = 50 * kMicrosecond;
/// A spinning fiber does not poll, so it holds up safepoints.
constexpr int64_t kLongestSpinNs = kMillisecond;

constexpr PluginKind kPluginKind{"scheduler", "heddle_policy_plugin", "HEDDLE_POLICY_PLUGIN", kPolicyPluginVersion};

constexpr std::array kPolicies{&kStealPolicy,    &kFifoPolicy, &kLifoPolicy,    &kRandomPolicy,
                               &kPriorityPolicy, &kFairPolicy, &kFeedbackPolicy};

int64_t parse_duration_or_off(std::string_view text) { return text == "off" ? 0 : parse_duration(text); }

// clang-format off
constexpr std::array<Parameter<Config>, 5> kCommonParameters{{
  {"slice", "DURATION|off", "how long a thread runs while others are ready (default: 2ms)",
   [](std::string_view value, Config& config) {
     config.slice_ns = parse_duration_or_off(value);
     if (config.slice_ns != 0 && config.slice_ns < kShortestSliceNs) refuse("the shortest slice is 50us");
   }},
  {"monitor", "barge|handoff", "whether a running thread may take a monitor ahead of its queue (default: barge)",
   [](std::string_view value, Config& config) {
     config.monitors.hand_off = choose<bool>(value, "monitor mode", {{"barge", false}, {"handoff", true}});
   }},
  {"wake", "policy|fifo|lifo", "which waiter a monitor wakes (default: policy, mostly the oldest)",
   [](std::string_view value, Config& config) {
     config.monitors.wake = choose<WakeOrder>(
         value, "wake order", {{"policy", WakeOrder::Policy}, {"fifo", WakeOrder::Fifo}, {"lifo", WakeOrder::Lifo}});
   }},
  {"spin", "DURATION|off", "how long to spin for a monitor whose owner is running (default: 800ns)",
   [](std::string_view value, Config& config) {
     config.monitors.spin_ns = parse_duration_or_off(value);
     if (config.monitors.spin_ns > kLongestSpinNs) refuse("the longest spin is 1ms");
   }},
  {"verify", "true|false", "stop if the policy loses a thread or runs one twice",
   [](std::string_view value, Config& config) { config.verify_policy = parse_bool(value); }},
}};
// clang-format on

const PolicyInfo& find_policy(std::string_view name) {
  if (is_plugin_path(name)) return load_plugin<PolicyInfo>(name, kPluginKind);
  Choices<const PolicyInfo*> choices;
  for (const PolicyInfo* policy : kPolicies) choices.emplace_back(policy->name, policy);
  return *choose(name, "scheduler", choices);
}

/// Makes the policy of `config.policy` with its own parameters set, and puts the common ones into `config`.
std::unique_ptr<Policy> build(Config& config) {
  Specification specification("--scheduler", config.policy);
  const PolicyInfo& info = find_policy(specification.name());
  std::unique_ptr<Policy> policy = info.create != nullptr ? info.create(config.workers) : nullptr;
  if (policy == nullptr) refuse("{} creates no policy", specification.name());
  specification.offer(info.parameters, *policy);
  specification.offer(kCommonParameters, config);
  specification.apply();
  return policy;
}

}  // namespace

std::span<const PolicyInfo* const> policies() { return kPolicies; }

std::span<const Parameter<Config>> common_policy_parameters() { return kCommonParameters; }

void parse_scheduler(std::string_view specification, Config& config) {
  Config parsed{.workers = config.workers, .policy = std::string(specification)};
  build(parsed);
  config.policy = parsed.policy;
  config.slice_ns = parsed.slice_ns;
  config.monitors = parsed.monitors;
  config.verify_policy = parsed.verify_policy;
}

std::unique_ptr<Policy> create_policy(const Config& config) {
  Config scratch = config;
  std::unique_ptr<Policy> policy = build(scratch);
  return config.verify_policy ? verified(std::move(policy), config.workers) : std::move(policy);
}

}  // namespace heddle::threading
