#pragma once

// Writes the instructions for a graph whose registers are allocated. The members are grouped by the file that defines
// them. A node's result may share a register with an input, or with a value that its slow path needs, so it is written
// last.

#include <deque>
#include <functional>

#include "runtime/jit/ir/vector_program.hpp"
#include "runtime/jit/x64/assembler.hpp"
#include "runtime/jit/x64/backend.hpp"
#include "runtime/jit/x64/register_allocation.hpp"

namespace heddle::runtime::jit::x64 {

class Emitter : Assembler {
 public:
  Emitter(Graph& graph, const Target& target, const Allocation& allocation, SiteWriter& sites, MachineCode& output);

  // emitter.cpp
  void emit_all();

 private:
  struct SlowPath {
    Label entry;
    Label back;
    std::function<void()> emit;
  };

  void emit_block(const Block& block);
  void emit_step(const Step& step);
  const Block& destination(const Block* block) const;
  Label& label_of(const Block* block) { return labels_[destination(block).id]; }
  void go_to(const Block* block);
  void emit_branch(const Step& step);
  void emit_switch(const Step& step);
  void emit_poll(const Step& step, const Block* then);
  void emit_call(const Step& step);
  void emit_exit(const Step& step);
  void emit_seeded_step(const Step& step);
  /// Where a seeded run's frame keeps its depth.
  Xbyak::Address depth_slot() const { return dword[rsp + code_.frame_size - 8]; }
  /// Code out of line, which goes on at `back`.
  SlowPath& defer(std::function<void()> emit);
  void call_stub(const void* stub);
  void call_routine(Routine routine, const Step& step);
  void mark_site(uint32_t index);
  Label& trap_for(const Step& step);
  void take_result(const Step& step);

  // emit_moves.cpp
  Xbyak::Address slot(const Location& place, Kind kind) const;
  void emit_move(const Location& from, const Location& to, Kind kind);
  void emit_constant(const Node& constant, const Location& to);
  void emit_moves(std::span<const Move> moves);
  void pass_arguments(const Step& step);

  // emit_arithmetic.cpp
  void emit_arithmetic(const Step& step);
  void emit_binary(const Step& step);
  void emit_shift(const Step& step);
  void emit_division(const Step& step);
  void emit_real(const Step& step);
  void emit_conversion(const Step& step);
  void emit_order(const Step& step);
  void emit_select(const Step& step);
  /// Sets the flags, and returns the one that says that the step's condition holds.
  Flag emit_test(const Step& step);

  // emit_vectors.cpp
  void emit_vector_loop(const Step& step);
  void emit_lane_access(const Step& step, const VectorProgram& program, size_t index);
  void emit_lanes(const Step& step, const VectorProgram& program, size_t index);

  // emit_memory.cpp
  /// May use rax.
  Xbyak::RegExp address_of(const Step& step, size_t index_count, int scale, int32_t offset);
  void emit_load(const Step& step);
  void emit_store(const Step& step);
  void emit_update(const Step& step);
  void emit_barrier(const Xbyak::RegExp& address);
  void emit_allocation(const Step& step);
  void emit_instance_test(const Step& step, const Node& test);
  void emit_interface_target(const Step& step);
  /// In a seeded run, a monitor goes the slow way unless the watcher has left steps to be only counted.
  void require_steps_left(Label& slow);
  void emit_monitor_enter(const Step& step);
  void emit_monitor_exit(const Step& step);

  /// For inputs that are in registers.
  static Xbyak::Reg32e input(const Step& step, size_t i) {
    return general(step.inputs[i].number, step.node->input(i)->kind);
  }
  static Xbyak::Reg64 wide_input(const Step& step, size_t i) { return Xbyak::Reg64(step.inputs[i].number); }
  static Xbyak::Xmm real_input(const Step& step, size_t i) { return real(step.inputs[i].number); }
  static Xbyak::Reg32e result(const Step& step) { return general(step.result, step.node->kind); }
  /// The object that an input refers to.
  static Xbyak::RegExp object(const Step& step, size_t i) { return wide_input(step, i) * gc::kObjectAlignment; }
  /// For an input that is one.
  static uint32_t immediate(const Step& step, size_t i) {
    return static_cast<uint32_t>(step.inputs[i].constant->constant);
  }

  /// Calls `emit` with the input as a register or a slot.
  template <typename Emit>
  void with_operand(const Step& step, size_t i, Emit emit) {
    const Kind kind = step.node->input(i)->kind;
    if (!step.inputs[i].is_register()) return emit(slot(step.inputs[i], kind));
    is_real(kind) ? emit(real_input(step, i)) : emit(input(step, i));
  }

  Graph& graph_;
  const Target& target_;
  const Allocation& allocation_;
  SiteWriter& sites_;
  CompiledCode& code_;
  MachineCode& output_;

  /// By block.
  std::vector<Label> labels_;
  const Block* next_block_ = nullptr;
  std::deque<SlowPath> slow_paths_;
  /// By site. Null where it is no trap.
  std::vector<std::pair<Label, const Step*>> traps_;
  std::vector<std::pair<uint32_t, const Block*>> handlers_;
  /// By object.
  std::deque<Label> objects_;
};

}  // namespace heddle::runtime::jit::x64
