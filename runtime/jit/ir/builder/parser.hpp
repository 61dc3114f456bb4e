#pragma once

// Turns one method's bytecode into nodes, by running it on values in place of numbers. An inlined call makes another
// parser. The members are grouped by the file that defines them.
//
// What the profile has not seen is not compiled: a guard or a trap hands the frame back to the interpreter, and the
// method's history then tells the next compilation to expect it.

#include "runtime/jit/ir/builder/assembly.hpp"

namespace heddle::runtime {
struct CallProfile;
}

namespace heddle::runtime::jit {

class Dispatcher;

using Arguments = std::span<Node* const>;

class Parser {
 public:
  Parser(Assembly& assembly, Method& method, Parser* caller);

  /// The ways out. A return's value is null in a void method.
  Exits returns;
  Exits throws;

  // control.cpp
  void parse(Arguments arguments);
  void parse_from(const LoopEntry& entry);

 private:
  friend class AheadOfTime;
  friend class Dispatcher;
  friend class Intrinsics;

  /// A suspended block and the frame with which it goes on.
  struct Edge {
    Block* block;
    std::span<Node*> slots;
    Arguments locks;
  };

  void parse_blocks(uint32_t first, uint32_t end);
  void parse_loop(uint32_t header);
  uint32_t unrolling_of(uint32_t header) const;
  void mark_round_end(const Block& header, std::span<const uint32_t> phi_slots, const Edge& edge);
  void parse_block(uint32_t index);
  void run(const BytecodeBlock& block);
  void restore(const Edge& edge);
  bool merge_pending(uint32_t index);
  void jump(uint32_t bci);
  void branch(Op relation, bool swaps, bool negates);
  void switch_on(Node* key);
  void search_cases(Node* key, std::span<const std::pair<int32_t, uint32_t>> cases, uint32_t otherwise);
  void jump_to_case(uint32_t bci);
  void return_value();

  // states.cpp
  const State* make_state(uint32_t bci, uint32_t live_at, uint32_t top, Resume resume);
  const State* state_on_entry(Method& method, const State* caller, Arguments arguments);
  /// To run the instruction again.
  const State* state_before();
  /// For when the instruction has popped its operands, and is waiting for its result.
  const State* state_after(Kind result);
  Node* add_with_state(Op op, Kind kind, std::initializer_list<Node*> inputs, int64_t constant, const State* state);
  Node* call_routine(Routine routine, Kind result, std::initializer_list<Node*> arguments, const State* state);
  bool may_speculate(TrapReason reason) const;
  void guard(Test passes, TrapReason reason, const State* state = nullptr);
  void trap(TrapReason reason, const State* state = nullptr);

  // steps.cpp
  void prepare_for_steps();
  /// In a seeded run, takes the step that the instruction is, if any. No guard may run the instruction again after it.
  void take_step(const Field* field = nullptr);
  void take_native_step(Method& native, Arguments arguments);
  /// Whether calling the method is something that the watcher hears of.
  bool is_watched_native(Method& method) const;
  /// A constant method handle's form is not one: the library replaces it, and takes steps until it sees that it has.
  void guard_unchanged(Node* holder, size_t offset, Object* value);

  // exceptions.cpp
  /// Throws what `make` gives for these arguments unless the test passes.
  void check(Test passes, Routine make, std::initializer_list<Node*> arguments = {});
  void check_not_null(Node* object);
  void throw_exception(Node* exception);
  bool expects_exception() const;

  // instructions.cpp
  void execute();
  void execute_arithmetic();
  void shuffle_stack();
  void load_constant();

  // objects.cpp
  /// Whether the instruction is known to pass every check of linkage.
  bool is_linked_here() const;
  /// The class that the instruction names, or null if the block has ended in a trap.
  Class* named_class();
  void require_initialised(Class& type);
  const Field* named_field(bool is_static, bool writes);
  Node* constant_field(Node* object, const Field& field);
  Node* constant_in(Object* holder, size_t offset, BasicType type, uint8_t stable_depth, bool must_be_set);
  Aliasing aliasing_of(const Field& field) const;
  void get_field(bool is_static);
  void put_field(bool is_static);
  void check_index(Node* array, Node* index);
  void load_element(BasicType type);
  void store_element(BasicType type);
  Node* allocate(const Class& type, Node* length = nullptr);
  void new_object();
  bool new_few_rows(const Class& type);
  void new_array();
  bool is_dereferenced_next() const;
  void test_class(bool casts);

  // monitors.cpp
  void enter_monitor(Node* object, uint32_t next_bci);
  void exit_monitor(Node* object);
  /// Takes over the locks of the interpreted frame.
  void inherit_locks(uint32_t count);
  void merge_locks(Block& meeting, std::span<const Edge> edges);
  void require_locks(Arguments expected) const;
  /// Whether the method holds just what it must when it ends.
  bool may_leave() const { return locks_.size() == (method_.is_synchronized() ? 1 : 0); }

  // calls.cpp
  void invoke();
  Method* named_method(bool is_quickened);
  void dispatch(Method& resolved, const Class* required, Arguments arguments, Exits& exits);
  bool dispatch_by_profile(Method& resolved, const Class* required, Arguments arguments, Exits& exits);
  Method* known_target(Method& resolved, const Facts& receiver);
  Node* look_up_target(Method& resolved, Node* receiver);
  void call_known(Method& target, Arguments arguments, Exits& exits);
  void call(Node* target, Arguments arguments, Exits& exits);

  // inlining.cpp
  bool should_inline(Method& target);
  void inline_call(Method& target, Arguments arguments, Exits& exits);

  // method_handles.cpp
  void call_through(Trampoline trampoline, Arguments arguments, Exits& exits);
  Node* call_site_target(Node* site, const Field& field);

  void push(Node* value) {
    slots_[top_++] = value;
    if (is_wide(value->kind)) slots_[top_++] = nullptr;
  }
  Node* pop() { return slots_[top_ -= slots_[top_ - 1] == nullptr ? 2 : 1]; }
  uint32_t bci() const { return instruction_->bci; }
  bool is_ahead_of_time() const { return code_.request.is_ahead_of_time; }
  Class& holder() const { return *method_.holder; }

  Assembly& code_;
  Graph& graph_;
  Method& method_;
  const BytecodeFlow& flow_;
  Parser* caller_;
  const State* caller_state_;
  uint32_t depth_;
  /// The locals, then the operands up to `top_`. The second slot of a wide value is null.
  std::span<Node*> slots_;
  uint32_t top_ = 0;
  /// The objects that the method has locked, oldest first. Edges share it, so a change makes a copy.
  Arguments locks_;
  /// By block.
  std::vector<std::vector<Edge>> pending_;
  /// Null unless some block `is_dispatched`.
  Dispatcher* dispatcher_ = nullptr;

  const BytecodeBlock* block_ = nullptr;
  const classfile::Instruction* instruction_ = nullptr;
  /// An instruction pushes last, so until then its popped operands still lie below this.
  uint32_t top_before_ = 0;
  const State* state_before_ = nullptr;
  bool has_stepped_ = false;
  /// During a call.
  std::string_view result_descriptor_;
};

/// Whether one of the JDK's own members has one of the annotations in `jdk.internal.vm.annotation`.
bool has_vm_annotation(const Member& member, std::string_view descriptor);

}  // namespace heddle::runtime::jit
