// The frame, the blocks, and the nodes that leave straight-line code.

#include "runtime/jit/x64/emitter.hpp"

#include "runtime/jit/ir/layout.hpp"
#include "runtime/jit/ir/loops.hpp"
#include "runtime/jit/x64/block_layout.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

constexpr int kLoopAlignment = 16;

}  // namespace

Emitter::Emitter(Graph& graph, const Target& target, const Allocation& allocation, SiteWriter& sites,
                 MachineCode& output)
    : Assembler({output.bytes.get(), MachineCode::kMostSize}),
      graph_(graph),
      target_(target),
      allocation_(allocation),
      sites_(sites),
      code_(sites.code()),
      output_(output),
      labels_(graph.block_count()),
      traps_(code_.sites.size()) {}

void Emitter::emit_all() {
  // With the return address, a multiple of 16.
  code_.frame_size = 8 * ((allocation_.slot_count + (graph_.is_seeded ? 1 : 0)) | 1);
  sub(rsp, code_.frame_size);
  if (graph_.is_seeded) {
    mov(eax, dword[r15 + offsetof(CompiledContext, callee_depth)]);
    mov(depth_slot(), eax);
  }
  std::vector<const Block*> layout = lay_out_blocks(graph_);
  std::erase_if(layout, [&](const Block* block) { return &destination(block) != block; });
  for (size_t i = 0; i < layout.size(); i++) {
    next_block_ = i + 1 < layout.size() ? layout[i + 1] : nullptr;
    emit_block(*layout[i]);
  }
  for (SlowPath& path : slow_paths_) {
    bind(path.entry);
    path.emit();
    jump(path.back);
  }
  for (auto& [label, step] : traps_) {
    if (step == nullptr) continue;
    graph_.poll();
    bind(label);
    call_routine(Routine::Trap, *step);
  }
  for (const auto& [site, handler] : handlers_) code_.sites[site].handler_offset = label_of(handler).position;

  output_.code_size = here();
  while (here() % sizeof(Ref) != 0) int3();
  objects_.resize(sites_.objects().size());
  for (Label& label : objects_) {
    bind(label);
    dd(0);
  }
  output_.size = here();
}

/// Skips blocks that only jump on.
const Block& Emitter::destination(const Block* block) const {
  for (;; block = block->successors[0]) {
    const std::span<Step> steps = allocation_.steps[block->id];
    const bool is_empty = steps.size() == 1 && block->end->op == Op::Goto && steps[0].moves.empty();
    if (!is_empty || block->is_loop_header || block->predecessors.empty()) return *block;
  }
}

void Emitter::go_to(const Block* block) {
  if (&destination(block) != next_block_) jump(label_of(block));
}

void Emitter::emit_block(const Block& block) {
  graph_.poll();
  if (block.is_loop_header && block.frequency > 2 * block.predecessors[0]->frequency)
    nop(-here() & (kLoopAlignment - 1));
  bind(labels_[block.id]);
  const std::span<Step> steps = allocation_.steps[block.id];
  for (const Step& step : steps) {
    if (step.node == nullptr) {
      emit_moves(step.moves);
      continue;
    }
    output_.origins.emplace_back(here(), step.node);
    const Step& end = steps.back();
    if (step.node->op == Op::Poll && &step + 1 == &end && end.node->op == Op::Goto && end.moves.empty()) {
      return emit_poll(step, block.successors[0]);
    }
    if (step.node->op == Op::Call && &step + 1 == &end && end.node->op == Op::Catch)
      handlers_.emplace_back(step.site, block.successors[1]);
    emit_step(step);
  }
}

void Emitter::emit_step(const Step& step) {
  const Node& node = *step.node;
  switch (node.op) {
    case Op::Parameter:
    case Op::KeepAlive: return;
    case Op::CaughtException: return take_result(step);
    case Op::ClassOf: return mov(result(step), dword[object(step, 0) + offsetof(Object, shape_word)]);
    case Op::ArrayLength: return mov(result(step), dword[object(step, 0) + Array::kLengthOffset]);
    case Op::MirrorOf:
      mov(rax, qword[wide_input(step, 0) + offset_in<Class>(&Class::mirror_root)]);
      return mov(result(step), dword[rax]);
    case Op::Load: return emit_load(step);
    case Op::Store: return emit_store(step);
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::CompareAndSet:
    case Op::CompareAndExchange: return emit_update(step);
    case Op::Fence:
      if (node.constant == 0) return;
      // Quicker than mfence. It aims below the frame so as not to wait for a spill.
      lock();
      return add(dword[rsp - 64], 0);
    case Op::New:
    case Op::NewArray: return emit_allocation(step);
    case Op::VectorLoop: return emit_vector_loop(step);
    case Op::InterfaceTarget: return emit_interface_target(step);
    case Op::Call:
    case Op::CallLeaf:
    case Op::CallRoutine: return emit_call(step);
    case Op::MonitorEnter: return emit_monitor_enter(step);
    case Op::MonitorExit: return emit_monitor_exit(step);
    case Op::Guard: {
      const Flag holds = emit_test(step);
      return jump_if(node.is_negated ? holds : !holds, trap_for(step));
    }
    case Op::Poll: return emit_poll(step, nullptr);
    case Op::Step: return emit_seeded_step(step);
    case Op::Goto:
    case Op::Catch: emit_moves(step.moves); return go_to(node.block->successors[0]);
    case Op::Branch: return emit_branch(step);
    case Op::Switch: return emit_switch(step);
    case Op::Return:
    case Op::Throw: return emit_exit(step);
    case Op::Trap: return jump(trap_for(step));
    default: return emit_arithmetic(step);
  }
}

void Emitter::emit_branch(const Step& step) {
  const Block* taken = step.node->block->successors[0];
  const Block* other = step.node->block->successors[1];
  Flag flag = emit_test(step);
  if (&destination(taken) == next_block_ ||
      (&destination(other) != next_block_ && other->frequency > taken->frequency)) {
    std::swap(taken, other);
    flag = !flag;
  }
  jump_if(flag, label_of(taken));
  go_to(other);
}

void Emitter::emit_switch(const Step& step) {
  const auto& successors = step.node->block->successors;
  const Cases& cases = step.node->cases();
  cmp(input(step, 0), cases.size());
  jump_if(Flag::AboveOrEqual, label_of(successors[0]));
  // An entry is the distance from its own end.
  Label table;
  lea(rax, ptr[rip]);
  refer_to(table);
  lea(rax, ptr[rax + wide_input(step, 0) * 4 + 4]);
  movsxd(rdx, dword[rax - 4]);
  add(rax, rdx);
  jmp(rax);
  bind(table);
  for (const uint16_t successor : cases) {
    dd(0);
    refer_to(label_of(successors[successor]));
  }
}

/// `then`, unless null, is where the block goes next, so that the poll can be the loop's own jump.
void Emitter::emit_poll(const Step& step, const Block* then) {
  const bool is_entry = step.node->constant == 1;
  SlowPath& slow =
      defer([this, &step, is_entry] { call_routine(is_entry ? Routine::CheckEntry : Routine::Poll, step); });
  const Xbyak::Address countdown = dword[r15 + offsetof(CompiledContext, poll_countdown)];
  const auto poll_word = [this] {
    if (!graph_.is_seeded) return qword[r14];
    mov(rax, qword[r15 + offsetof(CompiledContext, poll_word)]);
    return qword[rax];
  };
  if (is_entry) {
    if (graph_.is_seeded) {
      mov(eax, depth_slot());
      cmp(eax, dword[r15 + offsetof(CompiledContext, most_depth)]);
      jump_if(Flag::Above, slow.entry);
    }
    mov(rax, poll_word());
    add(rax, rsp);
    cmp(rax, qword[r15 + offsetof(CompiledContext, entry_bound)]);
  } else {
    if (target_.loop_poll_interval > 1) {
      dec(countdown);
      jump_if(Flag::Greater, then != nullptr ? label_of(then) : slow.back);
      mov(countdown, target_.loop_poll_interval);
    }
    // The word is zero or an address in a stack, and any stack lies above the context.
    cmp(poll_word(), r15);
  }
  if (then != nullptr) jump_if(Flag::Above, label_of(then));
  jump_if(Flag::BelowOrEqual, slow.entry);
  bind(slow.back);
  if (then != nullptr) go_to(then);
}

void Emitter::emit_seeded_step(const Step& step) {
  SlowPath& slow = defer([this, &step] {
    xor_(r14d, r14d);
    mov(eax, static_cast<uint32_t>(step.node->constant));
    call_routine(Routine::Step, step);
  });
  sub(r14d, 1);
  jump_if(Flag::Below, slow.entry);
  bind(slow.back);
}

void Emitter::emit_call(const Step& step) {
  const Node& node = *step.node;
  pass_arguments(step);
  if (node.op == Op::Call) {
    if (graph_.is_seeded) {
      mov(edx, depth_slot());
      add(edx, node.state->callee_depth());
      mov(dword[r15 + offsetof(CompiledContext, callee_depth)], edx);
    }
    call(qword[rax + offset_in<Method>(&Method::compiled_entry)]);
    mark_site(step.site);
  } else if (node.op == Op::CallLeaf) {
    // A native may read the clock, which goes by the steps taken.
    const bool shows_steps = graph_.is_seeded && node.is_ordered;
    const Xbyak::Address steps_left = dword[r15 + offsetof(CompiledContext, steps_left)];
    if (shows_steps) mov(steps_left, r14d);
    mov(rax, node.constant);
    call(rax);
    if (shows_steps) mov(r14d, steps_left);
  } else {
    call_routine(static_cast<Routine>(node.constant), step);
  }
  take_result(step);
}

void Emitter::emit_exit(const Step& step) {
  pass_arguments(step);
  add(rsp, code_.frame_size);
  if (step.node->op == Op::Return) return ret();
  // The routine takes the caller's call for its own.
  Label unresolved;
  jump(unresolved);
  output_.stub_calls.emplace_back(here(), target_.stubs.routine(Routine::Throw));
}

Emitter::SlowPath& Emitter::defer(std::function<void()> emit) {
  return slow_paths_.emplace_back(SlowPath{{}, {}, std::move(emit)});
}

void Emitter::call_stub(const void* stub) {
  call(getCurr());
  output_.stub_calls.emplace_back(here(), stub);
}

void Emitter::call_routine(Routine routine, const Step& step) {
  call_stub(target_.stubs.routine(routine, step.holds_reals));
  mark_site(step.site);
}

void Emitter::mark_site(uint32_t index) {
  code_.sites[index].return_offset = here();
  mark(static_cast<uint32_t>(here()) << CompiledCode::kSiteIndexBits | index);
}

Label& Emitter::trap_for(const Step& step) {
  auto& [label, first] = traps_[step.site];
  if (first == nullptr || step.holds_reals) first = &step;
  return label;
}

void Emitter::take_result(const Step& step) {
  if (step.result != kNoRegister) mov(result(step), general(kRax, step.node->kind));
}

}  // namespace heddle::runtime::jit::x64
