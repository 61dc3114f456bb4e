#pragma once

// Type inference over a method's control flow (JVMS 4.10.2), for the verifier and the reference maps alike. This file
// follows branches, handlers and subroutines to a fixed point; `FlowRules` say what the other instructions do.
//
// A subroutine is analysed once, for all its callers together. Its `ret` gives each caller back that caller's own
// types for the locals that it did not write. Analysing it for each chain of callers would be simpler, but exponential.

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/classfile/flow/frame.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::classfile {

class FlowRules {
 public:
  virtual ~FlowRules() = default;

  /// Applies an instruction other than `jsr` and `ret`.
  virtual void execute(const Instruction& instruction, Frame& frame) = 0;
  /// The type of a local that is `a` on one path and a different `b` on another.
  virtual Type merge(Type a, Type b) = 0;
  virtual Type merge_on_stack(Type a, Type b) = 0;
  virtual Type caught_type(const ExceptionHandler& handler) = 0;
};

/// How many locals, and how deep a stack, an analysis of `code` can keep for each block within `kMaxFrameSlots`. Throws
/// `Violation` if that is less than `needed`. The code need not be well formed.
uint16_t affordable_slots(const Code& code, uint16_t needed);
/// Likewise for a known number of frames, which is at least one.
uint16_t affordable_slots(size_t frames, uint16_t needed);

/// The code must meet the static constraints. Anything else that is wrong with it throws `Violation`.
class TypeFlow {
 public:
  struct Call {
    uint32_t jsr_bci;
    uint32_t return_bci;
    uint32_t subroutine_bci;
  };

  /// Which uses of `ret` are accepted. HotSpot's verifier also wants one `ret` for each subroutine, and after a return
  /// forgets any enclosing subroutine that not all callers were in.
  enum class Returns : uint8_t { AnySafe, AsInHotSpot };

  TypeFlow(const Code& code, FlowRules& rules, Returns returns = Returns::AnySafe);

  void solve(const Frame& entry);

  /// The instruction being analysed, which is at fault if `solve` has thrown.
  uint32_t bci() const { return bci_; }
  /// Every `jsr` of the method.
  const std::vector<Call>& calls() const { return calls_; }

  /// After `solve`, calls `visit(bci, frame)` with the frame on entry to each reachable instruction, in order.
  template <typename Visit>
  void for_each_frame(Visit visit) {
    for (const Block& block : blocks_) {
      if (!block.entry) continue;
      frame_ = *block.entry;
      for (uint32_t bci = block.start;;) {
        visit(bci, frame_);
        const Instruction instruction = decode(code_.bytecode, bci);
        bci = instruction.next_bci();
        if (bci == block.end) break;
        rules_.execute(instruction, frame_);
      }
    }
  }

 private:
  /// Instructions that run in a row under the same handlers. Each `jsr` and `ret` is a block by itself.
  struct Block {
    uint32_t start;
    uint32_t end;
    bool pending;
    std::optional<Frame> entry;  ///< Empty until the block is reached.
  };

  void find_blocks();
  Block& block_at(uint32_t bci) { return blocks_[block_of_bci_[bci]]; }
  void schedule(uint32_t bci);
  void run(const Block& block);
  void flow_to_handlers();
  void flow_to(uint32_t bci, const Frame& frame, std::span<const Type> stack);
  bool merge_into(Frame& into, const Frame& frame, std::span<const Type> stack);
  void call_subroutine(const Instruction& jsr);
  void return_from_subroutine(const Instruction& ret);
  void reject_recursion();
  void reject_second_returns();

  const Code& code_;
  FlowRules& rules_;
  Returns returns_;
  std::vector<Block> blocks_;
  std::vector<uint16_t> block_of_bci_;
  std::vector<Call> calls_;
  std::vector<uint32_t> ret_bcis_;
  size_t first_pending_ = 0;
  Frame frame_;
  uint32_t bci_ = 0;
};

}  // namespace heddle::classfile
