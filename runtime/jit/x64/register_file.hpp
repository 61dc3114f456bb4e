#pragma once

#include <bit>
#include <vector>

#include "runtime/jit/x64/liveness.hpp"
#include "runtime/jit/x64/registers.hpp"

namespace heddle::runtime::jit::x64 {

template <typename Visit>
void for_each_register(RegisterSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<Register>(std::countr_zero(set)));
}

inline RegisterSet registers_for(Kind kind) { return is_real(kind) ? kRealRegisters : kGeneralRegisters; }

/// What the registers hold at one place. A live value that is in none is in its slot. None is in two.
struct Holdings {
  std::array<const Node*, 32> holder{};
  RegisterSet taken = 0;
  /// Those whose value is in its slot too, or is a constant.
  RegisterSet saved = 0;

  Register find(const Node* value) const {
    for (RegisterSet rest = taken & registers_for(value->kind); rest != 0; rest &= rest - 1) {
      if (holder[std::countr_zero(rest)] == value) return std::countr_zero(rest);
    }
    return kNoRegister;
  }

  void take(Register number, const Node* value, bool is_saved) {
    holder[number] = value;
    taken |= bit(number);
    saved = is_saved ? saved | bit(number) : saved & ~bit(number);
  }

  void release(Register number) { taken &= ~bit(number); }
  bool is_saved(Register number) const { return (saved & bit(number)) != 0; }
};

/// Gives a value a slot when it first needs one, and shares slots among values that are never live together.
class SpillSlots {
 public:
  explicit SpillSlots(const Liveness& liveness) : liveness_(liveness), slot_of_(liveness.values.size(), kNone) {}

  Location of(const Node* value) {
    uint16_t& slot = slot_of_[value->id];
    if (slot == kNone) {
      const Liveness::Value& range = liveness_.values[value->id];
      for (slot = 0; slot < busy_until_.size() && busy_until_[slot] >= range.first;) slot++;
      if (slot == kMostSlots) throw Bailout{"its frame is too large"};
      if (slot == busy_until_.size()) busy_until_.emplace_back();
      busy_until_[slot] = range.last;
    }
    return {Location::In::Slot, slot};
  }

  uint32_t count() const { return busy_until_.size(); }

 private:
  static constexpr uint16_t kNone = UINT16_MAX;
  /// A frame must fit well within the stack's reserve, since it is made before the stack is checked.
  static constexpr uint16_t kMostSlots = 2048;

  const Liveness& liveness_;
  std::vector<uint16_t> slot_of_;
  std::vector<uint32_t> busy_until_;
};

}  // namespace heddle::runtime::jit::x64
