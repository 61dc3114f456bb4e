#pragma once

#include <span>
#include <utility>

#include "gc/object.hpp"
#include "gc/tracing/collection.hpp"
#include "gc/tracing/trace.hpp"
#include "gc/tracing/worklist.hpp"

namespace heddle::gc {

/// The base of a `Tracer`'s policy, a copyable value that decides what keeping an object means. A policy adds:
///
///     bool condemns(Ref ref) const;  whether the object dies unless it is kept; false for large objects
///     bool keep(Ref& slot);          keeps a condemned object and updates the slot; true the first time
///     bool update(Ref& slot) const;  as Liveness::update, for a condemned object
///
/// and hides those of the members below that do not suit it.
struct TracePolicy {
  /// Whether copies of the policy may keep objects at the same time, once each has been told to `share`.
  static constexpr bool kParallel = false;
  void share() {}
  /// Called on each copy when its thread has done.
  void finish() {}

  /// Whether the collector moves objects after the trace, and then calls `Collection::relocate_roots`.
  static constexpr bool kMovesLater = false;

  /// Whether `remember` is to be called on each slot that is left with a young object.
  static constexpr bool kGenerational = false;
  static bool is_young(Ref /*kept*/) { return false; }
  void remember(Ref& /*slot*/) {}
};

/// The tracing loop. It finds the slots, looks after large objects, references and root groups, and calls for help when
/// there is enough to do.
template <typename Policy>
class Tracer final : public Trace {
 public:
  Tracer(Collection& collection, const Policy& policy, Order order = Order::DepthFirst)
      : collection_(collection), order_(order), unused_policy_(policy), leader_(collection, policy) {
    collection.begin_trace();
  }

  /// Traces from the roots, and from what has been visited already.
  void run() {
    collection_.trace(*this);
    leader_.policy.finish();
  }

  using Trace::visit;
  void visit(std::span<Ref> roots) override {
    if constexpr (Policy::kMovesLater) collection_.note_roots(roots);
    for (Ref& root : roots) kept_young_ |= leader_.keep(root);
  }
  void follow(Ref& slot) override { leader_.keep(slot); }
  void keep(RootGroup& group) override {
    if constexpr (!Policy::kGenerational) collection_.groups().mark(group);
  }
  bool kept_young() override { return std::exchange(kept_young_, false); }

  bool update(Ref& ref) const override {
    if (!ref) return true;
    if (leader_.policy.condemns(ref)) return leader_.policy.update(ref);
    return !leader_.large_refs.contains(ref) || !collection_.large().is_condemned(ref);
  }
  bool is_live(const RootGroup& group) const override {
    return Policy::kGenerational || collection_.groups().is_marked(group);
  }
  bool is_whole() const override { return !Policy::kGenerational; }
  bool is_young(Ref ref) const override {
    if constexpr (!Policy::kGenerational) return false;
    return leader_.large_refs.contains(ref) ? collection_.large().is_young(ref) : leader_.policy.is_young(ref);
  }

  void drain() override {
    do {
      size_t quota = Policy::kParallel ? collection_.serial_quota() : SIZE_MAX;
      scan_until(leader_, [&] { return quota == 0 ? leader_.work.size() >= kLeastToShare : (--quota, false); });
      if (!leader_.work.empty()) scan_in_parallel();
    } while (collection_.groups().visit_next(*this));
  }

 private:
  /// A thread with less than this, as on a linked list, would spend more on passing work than on doing it.
  static constexpr size_t kLeastToShare = 4;

  /// One thread's part of the trace.
  struct alignas(64) Lane {
    Lane(Collection& owner, const Policy& unused)
        : policy(unused), large_refs(owner.large().refs()), collection(owner) {}

    /// Returns whether the slot is left with a young object.
    [[gnu::always_inline]] bool keep(Ref& slot) {
      if (!slot) return false;
      bool is_young = false;
      if (policy.condemns(slot)) {
        if (policy.keep(slot)) work.push(slot);
        is_young = policy.is_young(slot);
      } else if (large_refs.contains(slot)) [[unlikely]] {
        if (collection.large().keep(slot)) work.push(slot);
        is_young = Policy::kGenerational && collection.large().is_young(slot);
      } else {
        is_young = policy.is_young(slot);
      }
      if (is_young) policy.remember(slot);
      return is_young;
    }

    [[gnu::always_inline]] void scan(Object* object) {
      const Shape& shape = object->shape();
      if (!Policy::kGenerational && shape.owner != nullptr) [[unlikely]] {
        collection.groups().mark(*shape.owner);
      }
      if (shape.is_reference()) [[unlikely]] {
        if (Ref* strong_referent = collection.references().discover(object)) keep(*strong_referent);
      }
      for_each_slot(
          object, [&](Ref & slot) __attribute__((always_inline)) { keep(slot); });
    }

    Policy policy;
    Worklist work;
    const RefRange large_refs;
    Collection& collection;
  };

  template <typename Stop>
  void scan_until(Lane& lane, Stop stop) const {
    const bool depth_first = order_ == Order::DepthFirst;
    while (!lane.work.empty() && !stop())
      lane.scan((depth_first ? lane.work.pop_newest() : lane.work.pop_oldest()).get());
  }

  void scan_in_parallel() {
    WorkPool pool;
    const auto take_part = [&](Lane& lane) {
      lane.policy.share();
      do {
        scan_until(lane, [&] {
          if (pool.is_hungry() && lane.work.size() >= kLeastToShare) pool.share(lane.work);
          return false;
        });
      } while (pool.refill(lane.work, true));
    };
    const auto help = [&] {
      Lane lane(collection_, unused_policy_);
      if (!pool.refill(lane.work, false)) return;
      collection_.count_helper();
      take_part(lane);
      lane.policy.finish();
    };
    collection_.run_with_helpers([&] { take_part(leader_); }, help);
  }

  Collection& collection_;
  const Order order_;
  const Policy unused_policy_;
  bool kept_young_ = false;
  Lane leader_;
};

}  // namespace heddle::gc
