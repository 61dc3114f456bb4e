#include "runtime/jit/x64/sites.hpp"

#include <algorithm>

#include "runtime/jit/ir/graph.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

template <typename T>
uint32_t index_in(std::vector<T>& table, const T& item) {
  const auto index = static_cast<uint32_t>(std::find(table.begin(), table.end(), item) - table.begin());
  if (index == table.size()) table.push_back(item);
  return index;
}

}  // namespace

uint32_t SiteWriter::object_index(const Node& constant) { return index_in(objects_, &constant); }

KeptValue SiteWriter::describe(const Placed& placed) {
  using Source = KeptValue::Source;
  const Node* value = placed.value;
  const auto kept = [&](Source source, uint32_t which) { return KeptValue{placed.place, placed.type, source, which}; };
  if (value->op == Op::Virtual) return kept(Source::VirtualObject, index_in(virtual_objects_, value));
  if (!value->is_constant()) {
    const Location location = places_->location_of(value);
    return kept(location.is_register() ? Source::Register : Source::Spill, location.number);
  }
  const auto bits = static_cast<uint64_t>(value->constant);
  if (value->kind == Kind::Ref && bits != 0) return kept(Source::ObjectConstant, object_index(*value));
  if (is_wide(value->kind) && bits > UINT32_MAX)
    return kept(Source::WideConstant, index_in(code_.wide_constants, bits));
  return kept(Source::Immediate, static_cast<uint32_t>(bits));
}

/// The interpreter's slots and a new object's fields start as zero.
Extent SiteWriter::add_values(std::span<const Placed> values) {
  const auto first = static_cast<uint32_t>(code_.values.size());
  for (const Placed& placed : values) {
    if (!placed.value->is(0)) code_.values.push_back(describe(placed));
  }
  return {first, static_cast<uint32_t>(code_.values.size() - first)};
}

Extent SiteWriter::add_skipped_locks(std::span<const Placed> locks) {
  const auto first = static_cast<uint32_t>(code_.values.size());
  for (size_t i = 0; i < locks.size(); i++) {
    if (locks[i].value->skips_locks)
      code_.values.push_back(describe({locks[i].value, static_cast<uint16_t>(i), BasicType::Object}));
  }
  return {first, static_cast<uint32_t>(code_.values.size() - first)};
}

int32_t SiteWriter::add_scope(const State& state) {
  const int32_t caller = state.caller != nullptr ? add_scope(*state.caller) : Scope::kNoCaller;
  const auto locks = std::ranges::find(state.values, Placed::kLock, &Placed::place);
  const Extent values = add_values({state.values.begin(), locks});
  const Extent skipped = add_skipped_locks({locks, state.values.end()});
  const auto same = [&](Extent a, Extent b) { return std::ranges::equal(a.in(code_.values), b.in(code_.values)); };
  if (state.last_scope >= 0) {
    const Scope& last = code_.scopes[state.last_scope];
    if (last.caller == caller && same(last.values, values) && same(skipped_locks_[state.last_scope], skipped)) {
      code_.values.resize(values.first);
      return state.last_scope;
    }
  }
  const auto lock_count = static_cast<uint16_t>(state.values.end() - locks - skipped.count);
  code_.scopes.push_back({state.method, caller, state.bci, lock_count, state.stack_depth, values});
  skipped_locks_.push_back(skipped);
  return state.last_scope = static_cast<int32_t>(code_.scopes.size() - 1);
}

uint32_t SiteWriter::add_site(const Node& node, Places& places) {
  places_ = &places;
  virtual_objects_.clear();
  Site site;
  site.scope = add_scope(*node.state);
  site.reason = node.reason;
  site.resume = node.state->resume;
  site.catches = node.state->catches;
  site.is_step = node.op == Op::Step;
  site.frame_depth = static_cast<uint16_t>(node.state->frame_depth());
  site.virtual_objects.first = code_.virtual_objects.size();
  // Describing one may find more.
  for (uint32_t& done = site.virtual_objects.count; done < virtual_objects_.size(); done++) {
    const Node& object = *virtual_objects_[done];
    const auto length = static_cast<int32_t>(object.inputs.empty() ? 0 : object.input(0)->constant);
    code_.virtual_objects.push_back({&object.metadata<Class>(), length, add_values(node.contents_of(object))});
  }
  const bool traps = node.op == Op::Guard || node.op == Op::Trap;
  const bool repeats = std::exchange(last_was_trap_, traps) && traps && virtual_objects_.empty() &&
                       code_.sites.back().scope == site.scope && code_.sites.back().reason == site.reason;
  if (!repeats) code_.sites.push_back(site);
  if (code_.sites.size() > size_t{1} << CompiledCode::kSiteIndexBits) throw Bailout{"it is too large"};
  return code_.sites.size() - 1;
}

void SiteWriter::set_references(std::span<const uint16_t> slots, RegisterSet registers) {
  Site& site = code_.sites.back();
  site.reference_slots = {static_cast<uint32_t>(code_.reference_slots.size()), static_cast<uint32_t>(slots.size())};
  site.reference_registers = static_cast<uint16_t>(registers);
  code_.reference_slots.insert(code_.reference_slots.end(), slots.begin(), slots.end());
}

}  // namespace heddle::runtime::jit::x64
