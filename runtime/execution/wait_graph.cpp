#include "runtime/execution/wait_graph.hpp"

#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/thread_list.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kOwnable = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
constinit KnownClass ownable_class{kOwnable};
constinit KnownField<Object*> ownable_owner{kOwnable, "exclusiveOwnerThread"};
constinit KnownField<Object*> thread_park_blocker{"java/lang/Thread", "parkBlocker"};

}  // namespace

Object* park_blocker_of(const Thread& thread) {
  const bool parked = thread.wait().reason == threading::WaitReason::Park && thread.object;
  return parked ? thread_park_blocker.get(thread.object.get()) : nullptr;
}

Object* synchronizer_owner(Object* object) {
  return ownable_class.is_instance(object) ? ownable_owner.get(object) : nullptr;
}

Thread* blocker_of(const Thread& thread) {
  if (thread.awaited_class != nullptr) return static_cast<Thread*>(thread.awaited_class->initialiser.load());
  if (const threading::WaitRecord wait = thread.wait(); wait.reason == threading::WaitReason::Monitor) {
    auto* owner = static_cast<Thread*>(wait.monitor->owner());
    return owner != &thread ? owner : nullptr;
  }
  Object* owner = synchronizer_owner(park_blocker_of(thread));
  return owner != nullptr ? thread_of(owner) : nullptr;
}

}  // namespace heddle::runtime
