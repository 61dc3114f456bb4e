#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "threading/config.hpp"
#include "threading/options/parameter.hpp"
#include "threading/policy.hpp"

namespace heddle::threading {

using PolicyParameter = Parameter<Policy>;

struct PolicyInfo {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Policy> (*create)(unsigned workers);
  /// Those beside `common_policy_parameters`. They are applied to the new policy before any other call.
  std::span<const PolicyParameter> parameters = {};
};

/// For `PolicyInfo::create`.
template <typename Type>
std::unique_ptr<Policy> create(unsigned workers) {
  return std::make_unique<Type>(workers);
}

/// For `PolicyParameter::apply`: `set<Mine, &Mine::limit, parse_duration>` stores the parsed value in that member.
template <typename Type, auto kMember, auto kParse>
void set(std::string_view value, Policy& policy) {
  static_cast<Type&>(policy).*kMember = kParse(value);
}

extern const PolicyInfo kStealPolicy, kFifoPolicy, kLifoPolicy, kRandomPolicy, kPriorityPolicy, kFairPolicy,
    kFeedbackPolicy;

/// Every built-in policy, the default first.
std::span<const PolicyInfo* const> policies();

/// The parameters that every policy takes.
std::span<const Parameter<Config>> common_policy_parameters();

// The functions below throw std::invalid_argument with a one-line message that names the cause.

/// Checks and applies the argument of `--scheduler`, such as "fair:slice=500us". It replaces any earlier one.
void parse_scheduler(std::string_view specification, Config& config);

/// The policy that `config.policy` specifies.
std::unique_ptr<Policy> create_policy(const Config& config);

}  // namespace heddle::threading
