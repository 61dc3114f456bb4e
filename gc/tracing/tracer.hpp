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

  /// Has the trace scan an object that is not condemned, or some slots of one. No slot may be added twice.
  void add(Object* object) { leader_.work.push(Ref(object)); }
  void add(std::span<Ref> slots) { leader_.work.push(slots); }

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
      const size_t quota = Policy::kParallel ? leader_.traced + collection_.serial_quota() : SIZE_MAX;
      const bool is_done =
          scan_until(leader_, [&] { return leader_.traced > quota && leader_.work.is_worth_sharing(); });
      if (!is_done) scan_in_parallel();
    } while (collection_.groups().visit_next(*this));
  }

 private:
  /// One thread's part of the trace.
  struct alignas(64) Lane {
    Lane(Collection& owner, const Policy& unused)
        : policy(unused), large_refs(owner.large().refs()), collection(owner) {}

    /// Returns whether the slot is left with a young object.
    [[gnu::always_inline]] bool keep(Ref& slot) {
      if (!slot) return false;
      return policy.condemns(slot) ? keep_condemned(slot) : keep_other(slot);
    }

    [[gnu::always_inline]] void keep_soon(Ref& slot) {
      if (!slot) return;
      if (!policy.condemns(slot)) {
        keep_other(slot);
      } else if (Ref* due = queue.exchange(slot)) {
        keep_condemned(*due);
      }
    }

    [[gnu::always_inline]] bool keep_condemned(Ref& slot) {
      if (policy.keep(slot)) work.push(slot);
      return remember_if(policy.is_young(slot), slot);
    }

    [[gnu::always_inline]] bool keep_other(Ref& slot) {
      if (!large_refs.contains(slot)) [[likely]] {
        return remember_if(policy.is_young(slot), slot);
      }
      if (collection.large().keep(slot)) work.push(slot);
      return remember_if(Policy::kGenerational && collection.large().is_young(slot), slot);
    }

    [[gnu::always_inline]] bool remember_if(bool is_young, Ref& slot) {
      if (is_young) policy.remember(slot);
      return is_young;
    }

    [[gnu::always_inline]] void scan(Object* object) {
      const Shape& shape = object->shape();
      if (!Policy::kGenerational && shape.owner != nullptr) [[unlikely]] {
        collection.groups().mark(*shape.owner);
      }
      for (const uint32_t offset : shape.reference_offsets) keep_soon(object->field<Ref>(offset));
      ++traced;
      if (shape.kind == ShapeKind::Instance) [[likely]] {
        return;
      }
      if (shape.is_reference()) {
        if (Ref* strong_referent = collection.references().discover(object)) keep(*strong_referent);
      } else if (const std::span<Ref> tail = tail_slots(object, shape); tail.size() > Worklist::kSlice) {
        work.push(tail);
      } else {
        scan(tail);
      }
    }

    [[gnu::always_inline]] void scan(std::span<Ref> slots) {
      for (Ref& slot : slots) keep_soon(slot);
      traced += slots.size() / kSlotsPerObject;
    }

    static constexpr size_t kSlotsPerObject = 8;

    Policy policy;
    Worklist work;
    PrefetchQueue queue;
    /// A measure of the work done, in objects.
    size_t traced = 0;
    const RefRange large_refs;
    Collection& collection;
  };

  /// Returns true if the lane has run out of work.
  template <typename Stop>
  bool scan_until(Lane& lane, Stop stop) const {
    const bool depth_first = order_ == Order::DepthFirst;
    while (!stop()) {
      if (lane.work.has_objects()) [[likely]] {
        lane.scan((depth_first ? lane.work.pop_newest() : lane.work.pop_oldest()).get());
      } else if (lane.work.has_slots()) {
        lane.scan(lane.work.pop_slice());
      } else if (!lane.queue.empty()) {
        lane.keep_condemned(lane.queue.take());
      } else {
        return true;
      }
    }
    return false;
  }

  void scan_in_parallel() {
    WorkPool pool;
    const auto take_part = [&](Lane& lane) {
      lane.policy.share();
      do {
        scan_until(lane, [&] {
          if (pool.is_hungry() && lane.work.is_worth_sharing()) pool.share(lane.work);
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
