#pragma once

#include <vector>

#include "runtime/jit/x64/registers.hpp"

namespace heddle::runtime::jit::x64 {

/// Fills the tables through which the VM reads a compiled frame.
class SiteWriter {
 public:
  class Places {
   public:
    virtual Location location_of(const Node* value) = 0;

   protected:
    ~Places() = default;
  };

  explicit SiteWriter(CompiledCode& code) : code_(code) {}

  CompiledCode& code() const { return code_; }

  /// Returns the index of the site for the node's state. A trap may share that of the trap before it.
  uint32_t add_site(const Node& node, Places& places);
  /// For the site that was added last.
  void set_references(std::span<const uint16_t> slots, RegisterSet registers);

  /// The index in `CompiledCode::objects` of a constant that is not null.
  uint32_t object_index(const Node& constant);
  const std::vector<const Node*>& objects() const { return objects_; }
  /// As `InstalledCode::skipped_locks`.
  std::vector<Extent> take_skipped_locks() { return std::move(skipped_locks_); }

 private:
  int32_t add_scope(const State& state);
  Extent add_values(std::span<const Placed> values);
  Extent add_skipped_locks(std::span<const Placed> locks);
  KeptValue describe(const Placed& placed);

  CompiledCode& code_;
  std::vector<const Node*> objects_;
  std::vector<Extent> skipped_locks_;
  bool last_was_trap_ = false;

  /// Of the site in hand.
  Places* places_ = nullptr;
  std::vector<const Node*> virtual_objects_;
};

}  // namespace heddle::runtime::jit::x64
