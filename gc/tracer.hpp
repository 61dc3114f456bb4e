#pragma once

#include <span>

#include "gc/group_worklist.hpp"
#include "gc/object.hpp"
#include "gc/reference_processor.hpp"
#include "gc/trace.hpp"

namespace heddle::gc {

/// The tracing loop. It finds the slots, and `Policy`, a small copyable value, decides what keeping an object means:
///
///     void keep(Ref& slot);          keeps the slot's object, if any, alive and updates the slot
///     Object* next_unscanned();      a kept object whose slots have not been seen, or null
///     bool update(Ref& slot) const;  as Liveness::update
template <typename Policy>
class Tracer final : public Trace {
 public:
  Tracer(Policy policy, ReferenceProcessor& references) : policy_(policy), references_(references) {}

  void visit(std::span<Ref> roots) override {
    for (Ref& root : roots) policy_.keep(root);
  }
  void keep(RootGroup& group) override { groups_.mark(group); }

  bool update(Ref& ref) const override { return policy_.update(ref); }
  bool is_live(const RootGroup& group) const override { return groups_.is_marked(group); }

  void drain() override {
    do {
      scan_objects();
    } while (groups_.visit_next(*this));
  }

  const Policy& policy() const { return policy_; }

 private:
  void scan_objects() {
    Policy policy = policy_;  // A local stays in registers; a member is reloaded after each store into the heap.
    while (Object* object = policy.next_unscanned()) {
      const Shape& shape = object->shape();
      if (shape.owner != nullptr) [[unlikely]] {
        groups_.mark(*shape.owner);
      }
      if (shape.is_reference()) [[unlikely]] {
        if (Ref* strong_referent = references_.discover(object)) policy.keep(*strong_referent);
      }
      for_each_slot(
          object, [&](Ref & slot) __attribute__((always_inline)) { policy.keep(slot); });
    }
    policy_ = policy;
  }

  Policy policy_;
  ReferenceProcessor& references_;
  GroupWorklist groups_;
};

}  // namespace heddle::gc
