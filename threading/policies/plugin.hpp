#pragma once

// All that a policy needs, whether it is built in or not. docs/scheduling-plugins.md walks through one.

#include "threading/clock.hpp"
#include "threading/fiber_queue.hpp"
#include "threading/options/choices.hpp"
#include "threading/options/plugin_library.hpp"
#include "threading/options/quantities.hpp"
#include "threading/policies/catalog.hpp"
#include "threading/policies/keyed_queue.hpp"
#include "threading/policies/shared_queue.hpp"

namespace heddle::threading {

/// Changes whenever a header under threading/ changes in a way that a built plug-in would notice. It takes in the size
/// of a fiber, whose layout the accessors compile into the plug-in.
inline constexpr unsigned kPolicyPluginVersion = 2000 + sizeof(Fiber);

}  // namespace heddle::threading

/// Makes a shared library a plug-in. The arguments initialise its `PolicyInfo`.
#define HEDDLE_POLICY_PLUGIN(...)                                                                          \
  extern "C" [[gnu::visibility("default")]] const heddle::threading::Plugin<heddle::threading::PolicyInfo> \
      heddle_policy_plugin {                                                                               \
    heddle::threading::kPolicyPluginVersion, { __VA_ARGS__ }                                               \
  }
