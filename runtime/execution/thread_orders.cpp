#include "runtime/execution/thread_orders.hpp"

#include <mutex>
#include <unordered_map>

#include "runtime/execution/roots.hpp"
#include "runtime/execution/thread_list.hpp"
#include "threading/safepoint.hpp"
#include "threading/scheduler.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::runtime {
namespace {

struct Orders {
  Ref throwable;
  bool is_suspended = false;
  bool has_mapping_fault = false;
};

/// A thread has an entry exactly while it is summoned. Another thread's is added only during a safepoint.
struct OrderTable final : RootSource {
  threading::SpinLock lock;
  std::unordered_map<const Thread*, Orders> by_thread;

  void visit_roots(gc::RootVisitor& visitor) override {
    for (auto& [thread, orders] : by_thread) visitor.visit(orders.throwable);
  }
  void sweep_weak_roots(const gc::Liveness& /*liveness*/) override {}
};

OrderTable& table = *new OrderTable;

template <typename Change>
void give_order(Thread& thread, Handle target_object, const Change& change) {
  threading::stop_the_world(thread, threading::Cause::Handshake, [&] {
    Thread* target = thread_of(target_object.get());
    if (target == nullptr) return;
    change(table.by_thread[target]);
    threading::summon(*target);
  });
  obey_orders(thread);
}

Orders take_orders(Thread& thread) {
  const std::lock_guard guard(table.lock);
  thread.end_summons();
  return table.by_thread.extract(&thread).mapped();
}

bool has_order(const Thread& thread, bool Orders::*order) {
  if (!thread.is_summoned()) return false;
  const std::lock_guard guard(table.lock);
  const auto found = table.by_thread.find(&thread);
  return found != table.by_thread.end() && found->second.*order;
}

}  // namespace

void register_order_roots() { add_root_source(table); }

void order_to_throw(Thread& thread, Handle target, Handle throwable) {
  give_order(thread, target, [&](Orders& orders) { orders.throwable = throwable.ref(); });
}

void order_to_suspend(Thread& thread, Handle target) {
  give_order(thread, target, [](Orders& orders) { orders.is_suspended = true; });
}

void resume(Thread& thread, Handle target_object) {
  Thread* target = thread_of(target_object.get());
  {
    const std::lock_guard guard(table.lock);
    const auto found = table.by_thread.find(target);
    if (found == table.by_thread.end()) return;
    found->second.is_suspended = false;
  }
  threading::unpark(thread, *target);
}

bool is_suspended(const Thread& thread) { return has_order(thread, &Orders::is_suspended); }

void note_mapping_fault(Thread& thread) {
  const std::lock_guard guard(table.lock);
  table.by_thread[&thread].has_mapping_fault = true;
  threading::summon(thread);
}

bool has_mapping_fault(const Thread& thread) { return has_order(thread, &Orders::has_mapping_fault); }

void carry_out_orders(Thread& thread) {
  threading::wait_until(thread, threading::WaitReason::Service, threading::Deadline::never(),
                        [&] { return !is_suspended(thread); });
  const Orders orders = take_orders(thread);
  if (Object* throwable = orders.throwable.get()) throw_object(thread, throwable);
  if (orders.has_mapping_fault) {
    throw_new(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
  }
}

void drop_orders(Thread& thread) {
  if (thread.is_summoned()) take_orders(thread);
}

}  // namespace heddle::runtime
