#pragma once

// The nodes of the compiler's graph: SSA values in ordered blocks.
//
// A node has no list of its uses. To replace one, a pass sets its `replacement`, and readers follow that. A check is a
// `Guard` or a `Branch` on a condition, and what it proves is known by dominance (see reducer.hpp), so a load does not
// name the check that protects it: whoever moves a load must prove it safe in its new place.

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/execution/frame.hpp"
#include "runtime/jit/ir/facts.hpp"

namespace heddle::runtime::jit {

struct Block;
struct Node;

enum class Effect : uint8_t {
  Pure,   ///< Depends on its inputs alone, and is harmless anywhere.
  Peeks,  ///< The same, but needs its inputs checked first.
  Reads,  ///< Stays in place, and goes if nothing uses it.
  Acts,
  Ends,  ///< Ends a block.
};

// clang-format off
/// Each line gives the inputs, then what else the node holds.
#define HEDDLE_JIT_OPS(X) \
  X(Constant, Pure)            /* constant: the bits, or for a reference as `Graph::object` takes it; in no block */ \
  X(Context, Pure)             /* the address of the thread's CompiledContext; in no block */ \
  X(Virtual, Pure)             /* an allocation that escape analysis removed; only states name it */ \
  X(Parameter, Reads)          /* constant: which */ \
  X(Phi, Reads)                /* a value for each predecessor */ \
  X(CaughtException, Reads) \
  X(Add, Pure) X(Sub, Pure) X(Mul, Pure) X(MulHigh, Pure) X(Div, Peeks) X(Rem, Peeks) X(Neg, Pure) \
  X(And, Pure) X(Or, Pure) X(Xor, Pure) X(Shl, Pure) X(Shr, Pure) X(Ushr, Pure) X(RotateRight, Pure) \
  X(BitCount, Pure) X(LeadingZeros, Pure) X(TrailingZeros, Pure) X(ReverseBytes, Pure) \
  X(Abs, Pure) X(Sqrt, Pure) X(Floor, Pure) X(Ceiling, Pure) X(Nearest, Pure) X(MultiplyAdd, Pure) \
  X(Convert, Pure)             /* as Java's cast to the node's kind */ \
  X(Narrow, Pure)              /* type */ \
  X(Reinterpret, Pure) \
  X(Order, Pure)               /* a, b; constant: the result if they are unordered */ \
  X(Select, Pure)              /* condition, value if true, value if false */ \
  X(Equal, Pure) X(Less, Pure) X(Below, Pure) X(LessOrEqual, Pure)  /* Below is unsigned; the last is for reals */ \
  X(InstanceOf, Pure)          /* object, class; constant: the result for null; class_hint, is_non_null */ \
  X(ClassOf, Peeks) X(ArrayLength, Peeks) \
  X(MirrorOf, Pure)            /* class */ \
  X(Load, Reads)               /* base, index?; constant: offset; type, aliasing, field, is_ordered */ \
  X(Store, Acts)               /* base, index?, value; the same, and needs_barrier */ \
  X(Exchange, Acts) X(FetchAndAdd, Acts)             /* base, offset, value; type */ \
  X(CompareAndSet, Acts) X(CompareAndExchange, Acts) /* base, offset, expected, value; type */ \
  X(Fence, Acts)               /* constant: 1 if it orders stores before loads too */ \
  X(New, Acts)                 /* constant: class */ \
  X(NewArray, Acts)            /* length; constant: class */ \
  X(InterfaceTarget, Acts)     /* class; constant: the resolved method */ \
  X(Call, Acts)                /* method, arguments in registers, with reals as their bits */ \
  X(CallLeaf, Acts)            /* integer arguments; constant: a C function; writes elements of `type`, or all if is_ordered */ \
  X(CallRoutine, Acts)         /* up to two integers; constant: Routine */ \
  X(MonitorEnter, Acts)        /* object */ \
  X(MonitorExit, Acts)         /* object, which is the one entered last */ \
  X(Guard, Acts)               /* condition; is_negated, reason */ \
  X(Poll, Acts)                /* constant: 1 at a method's entry, where it checks the stack too */ \
  X(Step, Acts)                /* constant: WatchedSite; other threads may run here */ \
  X(KeepAlive, Acts) \
  X(RoundEnd, Acts)            /* each phi of an unrolled loop, and then its value after the first copy of the body */ \
  X(VectorLoop, Acts)          /* first index, count, the sum so far, arrays and scalars; constant: VectorProgram */ \
  X(Goto, Ends)                /* has a state, at the header, if it enters a loop */ \
  X(Branch, Ends)              /* condition; goes to the first successor if true */ \
  X(Switch, Ends)              /* index; constant: the address of Cases */ \
  X(Catch, Ends)               /* goes to the second successor if the call before it threw */ \
  X(Return, Ends) X(Throw, Ends) \
  X(Trap, Ends)                /* reason */
// clang-format on

enum class Op : uint8_t {
#define HEDDLE_ENUMERATOR(name, effect) name,
  HEDDLE_JIT_OPS(HEDDLE_ENUMERATOR)
#undef HEDDLE_ENUMERATOR
};

inline Effect effect_of(Op op) {
#define HEDDLE_EFFECT(name, effect) Effect::effect,
  static constexpr Effect kEffects[] = {HEDDLE_JIT_OPS(HEDDLE_EFFECT)};
#undef HEDDLE_EFFECT
  return kEffects[static_cast<int>(op)];
}

/// A condition is an `Int` that is 0 or 1.
constexpr bool is_condition(Op op) { return op >= Op::Equal && op <= Op::InstanceOf; }

/// The VM's slow paths, which keep every register. The comments give their arguments.
enum class Routine : uint8_t {
  Poll,
  CheckEntry,
  Trap,
  LeaveInvalidated,
  LeaveThrowing,
  Throw,              ///< exception
  CallUncompiled,     ///< method
  Step,               ///< WatchedSite
  NewInstance,        ///< class
  NewArray,           ///< class, length
  NewMultiArray,      ///< class, dimensions; the lengths are in the scratch area
  RegisterFinalizer,  ///< object
  EnterMonitor,       ///< object
  ExitMonitor,        ///< object
  SelectMethod,       ///< class, method
  MakeNullPointer,
  MakeDivision,
  MakeIndex,       ///< index, length
  MakeCast,        ///< object, wanted class
  MakeArrayStore,  ///< object
};
inline constexpr int kRoutineCount = static_cast<int>(Routine::MakeArrayStore) + 1;

/// Which other accesses can touch the same memory.
enum class Aliasing : uint8_t {
  Field,    ///< Those of the same field.
  Element,  ///< Those of an element of the same type. The index counts elements.
  Final,    ///< None, once a constructor has written it.
  Raw,      ///< Any. The index counts bytes.
  Private,  ///< None of Java's: it is the VM's own.
};

/// For a `Switch`: a successor for each index, and the first successor for all others.
using Cases = std::span<const uint16_t>;

/// A use of a node.
class Input {
 public:
  Input(Node* node = nullptr) : node_(node) {}  // NOLINT(google-explicit-constructor)
  inline operator Node*() const;                // NOLINT(google-explicit-constructor)
  Node* operator->() const { return *this; }
  bool exists() const { return node_ != nullptr; }

 private:
  mutable Node* node_;
};

/// A value at a slot of a frame, or at an offset in an object.
struct Placed {
  /// The place of an object whose lock a frame holds.
  static constexpr uint16_t kLock = UINT16_MAX;

  Input value;
  uint16_t place;
  BasicType type;
};

/// What the interpreter needs to take over one method.
struct State {
  Method* method = nullptr;
  const State* caller = nullptr;
  int32_t bci = 0;
  uint16_t stack_depth = 0;
  Resume resume = Resume::Again;
  /// Whether an exception here meets a handler or a lock, in this method or one that it is inlined into.
  bool catches = false;
  /// The slots, and then the locks from the oldest on.
  std::span<Placed> values = {};
  /// The scope that was last recorded for it.
  mutable int32_t last_scope = -1;

  /// Were they all interpreted: bytes from the outermost method's locals to this one's `Frame`, and to its callee's
  /// locals.
  uint32_t frame_depth() const {
    return (caller != nullptr ? caller->callee_depth() : 0) + method->max_locals * sizeof(Slot);
  }
  uint32_t callee_depth() const { return frame_depth() + sizeof(Frame) + stack_depth * sizeof(Slot); }
};

/// The contents, at one place, of the objects that one round of escape analysis removed.
struct Snapshots {
  /// `Node::object_number` of the first.
  uint32_t first;
  std::span<std::span<Placed>> objects;
  const Snapshots* earlier_round;
};

/// Facts that hold in `block` from some node on, and in the blocks that it dominates.
struct Refinement {
  const Block* block;
  Facts facts;
  const Refinement* older;
};

struct Node {
  Op op = Op::Constant;
  Kind kind = Kind::Void;
  BasicType type = BasicType::Void;
  Aliasing aliasing = Aliasing::Field;
  TrapReason reason = TrapReason::None;
  /// The condition's opposite is meant.
  bool is_negated : 1 = false;
  /// No other access moves across it.
  bool is_ordered : 1 = false;
  bool needs_barrier : 1 = false;
  bool is_non_null : 1 = false;
  /// For an allocation, the code takes none of the locks on it that states name.
  bool skips_locks : 1 = false;
  /// For a constant array, how many levels of it never change once they are not zero.
  uint8_t stable_depth = 0;
  uint32_t id = 0;
  uint32_t object_number = 0;
  std::span<Input> inputs;
  int64_t constant = 0;
  union {
    const Field* field = nullptr;
    /// A class that has passed before.
    const Class* class_hint;
    /// In a test that has taken over its condition's inputs.
    const Node* condition;
  };
  Block* block = nullptr;
  const State* state = nullptr;
  const Snapshots* snapshots = nullptr;
  Node* replacement = nullptr;
  /// True wherever the node is available.
  Facts facts;
  const Refinement* refinements = nullptr;
  Node* next_with_hash = nullptr;

  Node* input(size_t i) const { return inputs[i]; }
  Effect effect() const { return effect_of(op); }
  bool is_constant() const { return op == Op::Constant; }
  bool is(int64_t bits) const { return op == Op::Constant && constant == bits; }
  bool is_allocation() const { return op == Op::New || op == Op::NewArray; }
  /// What `constant` points to.
  template <typename T>
  T& metadata() const {
    return *reinterpret_cast<T*>(uintptr_t{static_cast<uint32_t>(constant)});
  }
  const Cases& cases() const { return *reinterpret_cast<const Cases*>(constant); }

  /// For a `Load` or a `Store`. Null if it has none.
  Node* index() const { return inputs.size() > (op == Op::Store ? 2 : 1) ? input(1) : nullptr; }
  /// What a node that writes memory writes.
  Node* value() const { return inputs.back(); }

  /// The fields of a `Virtual` at this node.
  std::span<Placed> contents_of(const Node& object) const {
    const Snapshots* round = snapshots;
    while (object.object_number < round->first) round = round->earlier_round;
    return round->objects[object.object_number - round->first];
  }
};

inline Input::operator Node*() const {
  while (node_->replacement != nullptr) node_ = node_->replacement;
  return node_;
}

std::string_view name_of(Op op);

namespace detail {

template <typename Visit>
void visit_placed(const Node& node, std::span<const Placed> values, Visit& visit) {
  for (const Placed& placed : values) {
    Node* value = placed.value;
    if (value->op == Op::Virtual) {
      visit_placed(node, node.contents_of(*value), visit);
    } else {
      visit(value);
    }
  }
}

}  // namespace detail

/// Visits what the interpreter would need to take over at `node`, repeats included.
template <typename Visit>
void for_each_state_value(const Node& node, Visit visit) {
  for (const State* state = node.state; state != nullptr; state = state->caller) {
    detail::visit_placed(node, state->values, visit);
  }
}

}  // namespace heddle::runtime::jit
