#pragma once

#include <unordered_map>

#include "runtime/classfile/edit/pool_builder.hpp"

namespace heddle::classfile {

/// The bytecode of one method, with each instruction as wide as its operands need. Throws `AssemblyError`.
class CodeLayout {
 public:
  /// Mentions the instructions' constants. `method` must have a body, and outlive this.
  CodeLayout(const MemberDef& method, PoolBuilder& pool);

  const std::string& bytecode() const { return out_.bytes; }
  /// By the index of a statement. What is no instruction is at the next one that is.
  uint32_t offset_of(size_t statement) const { return slots_[statement].bci; }
  uint32_t offset_of(std::string_view label, Position mention) const { return offset_of(find(label, mention)); }
  /// Of the instruction that covers `bci`.
  Position position_at(uint32_t bci) const;
  /// How many locals the arguments and the instructions use.
  size_t locals_used() const { return locals_used_; }

 private:
  struct Slot {
    const Op* op = nullptr;
    Opcode opcode = Opcode::Nop;
    bool wide = false;   ///< Has the prefix, or is a conditional jump that goes by way of a `goto_w`.
    uint16_t index = 0;  ///< Of the constant.
    uint32_t bci = 0;
    size_t target = 0;              ///< A statement.
    std::vector<SwitchCase> cases;  ///< Ascending, and without gaps in a table.
  };

  size_t find(std::string_view label, Position mention) const;
  void choose_form(Slot& slot, PoolBuilder& pool);
  static uint32_t length_of(const Slot& slot);
  void assign_offsets();
  bool widen_jumps();
  void write(const Slot& slot);
  void write_switch(const Slot& slot);

  const MemberDef& method_;
  std::vector<Slot> slots_;
  std::unordered_map<std::string_view, size_t> labels_;
  size_t locals_used_ = 0;
  ByteWriter out_;
};

}  // namespace heddle::classfile
