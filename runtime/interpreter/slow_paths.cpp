#include "runtime/interpreter/slow_paths.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/interpreter/quickening.hpp"

namespace heddle::runtime {
namespace {

/// Whether `type` lives as long as the running method, so that its address cannot be reused under a cache.
bool outlives_caller(const Thread& thread, const Class& type) {
  return type.owner == nullptr || type.owner == thread.frame->method().holder->owner;
}

}  // namespace

Callee make_callable(Thread& thread, Callee callee) {
  Method& method = *callee.method;
  if (method.trampoline != Trampoline::None) {
    callee.method = &follow_trampoline(thread, method, callee.arguments_end);
  } else if (method.is_abstract()) {
    const Class& receiver = class_of(read_slots<Object*>(callee.arguments_end - method.argument_slots));
    // A virtual call knows which method it named, and so can say more.
    Cell* site = !thread.frame->has_method() ? nullptr : expand<Cell>(thread.frame->cell & ~Frame::kOperandsDiscarded);
    const bool is_virtual_call = site != nullptr && site->op == Op::InvokeVirtual &&
                                 site[1].pointer<CallProfile>()->resolved->hash == method.hash;
    throw_abstract_method(thread, receiver, is_virtual_call ? *site[1].pointer<CallProfile>()->resolved : method,
                          &method);
  } else {
    prepare_method(method);
  }
  return callee;
}

Method& select_for_call(Thread& thread, Cell* cell, Class& receiver) {
  if (const Class* interface = cell[2].pointer<Class>()) check_implements(thread, receiver, *interface);
  return select_method(thread, receiver, *cell[1].pointer<CallProfile>()->resolved);
}

Method& select_for_interface_call(Thread& thread, Cell* cell, Class& receiver) {
  Method& target = select_for_call(thread, cell, receiver);
  // The cache keeps its first class for good: workers that took turns to refill it would fight over its cache line.
  uint32_t empty = 0;
  if (cell[4].word() == 0 && outlives_caller(thread, receiver) &&
      std::atomic_ref(cell[4].word()).compare_exchange_strong(empty, compress(&target))) {
    std::atomic_ref(cell[3].word()).store(receiver.word(), std::memory_order_release);
  }
  return target;
}

void cache_passing_class(Thread& thread, Cell* cell, const Class& passed) {
  if (outlives_caller(thread, passed)) std::atomic_ref(cell[2].word()).store(passed.word(), std::memory_order_relaxed);
}

int32_t look_up_switch(Cell* cell, int32_t key) {
  const uint32_t count = cell[2].word();
  const auto* keys = reinterpret_cast<const int32_t*>(cell + 3);
  const int32_t* found = std::lower_bound(keys, keys + count, key);
  return found != keys + count && *found == key ? found[count] : cell[1].integer();
}

}  // namespace heddle::runtime
