#include "runtime/jit/ir/history.hpp"

#include "runtime/classes/unit.hpp"

namespace heddle::runtime {
namespace {

/// Of racing threads the first wins.
template <typename T, typename Make>
T* made_once(std::atomic<T*>& place, Make make) {
  T* known = place.load();
  if (known != nullptr) return known;
  T* made = make();
  return place.compare_exchange_strong(known, made) ? made : known;
}

uint8_t bit_of(TrapReason reason) { return 1 << static_cast<int>(reason); }

}  // namespace

MethodHistory& history_of(Method& method) {
  return *made_once(method.history, [&] { return &method.holder->unit->arena().make<MethodHistory>(); });
}

bool has_trapped(const Method& method, uint32_t bci, TrapReason reason) {
  const MethodHistory* history = method.history;
  const std::atomic<uint8_t>* traps = history != nullptr ? history->traps.load() : nullptr;
  return traps != nullptr && (traps[bci] & bit_of(reason)) != 0;
}

void record_trap(Method& method, uint32_t bci, TrapReason reason) {
  made_once(history_of(method).traps, [&] {
    return method.holder->unit->arena().make_array<std::atomic<uint8_t>>(method.code().bytecode.size()).data();
  })[bci] |= bit_of(reason);
}

}  // namespace heddle::runtime
