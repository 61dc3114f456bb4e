#pragma once

// The builder's mode for code that will run with no VM beside it. It resolves what it meets, leaves out no path, and
// turns every failed check into a throw. It takes static methods, static fields and arrays of primitives, and refuses
// what would need objects.
//
// Throwables and their messages are the exception: they can be made, passed and tested for their class, but have no
// contents, and every instruction that could look inside one is refused.
//
// The class library's initialisers run now, and its constants are folded. Those of other classes are called by the
// graph, wherever one may be due: the back end must make each run only once.

#include <string>

#include "runtime/execution/stack_trace.hpp"
#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {

/// Thrown for what cannot be compiled ahead of time.
struct Unsupported {
  std::string reason;
  /// The instruction, then the calls that it is inlined into.
  std::vector<Location> places;
};

std::vector<Location> places_of(const State& state);

/// The initialisers that run first when `type` is initialised. Each is responsible for those of its own supertypes.
std::vector<Method*> initialisers_of(Class& type);
std::vector<Method*> initialisers_of_supertypes(Class& type);

/// The library's native methods that a graph may call, and the back end must supply.
enum class Supplied : uint8_t { No, ArrayCopy, ArrayClone };
Supplied supplied_as(const Method& method);

/// Whether a loop's first round is laid out ahead of it. No check may move out of a loop, but it need not be repeated.
bool peels_first_round(const BytecodeFlow& flow, uint32_t header);

/// One instruction.
class AheadOfTime {
 public:
  explicit AheadOfTime(Parser& parser)
      : parser_(parser),
        code_(parser.code_),
        graph_(parser.graph_),
        thread_(parser.code_.compiler),
        holder_(parser.holder()),
        instruction_(*parser.instruction_) {}

  void execute();

 private:
  // ahead_of_time.cpp
  [[noreturn]] void refuse(std::string reason);
  void resolve_handlers();
  void choose();
  Class& library_class(std::string_view name);
  void initialise(Class& type);
  void access_static(bool writes);
  void new_object();
  void new_array();
  void return_from_subroutine();

  // ahead_of_time_calls.cpp
  std::vector<Node*> pop_arguments(std::string_view descriptor, bool has_receiver);
  void concatenate();
  void invoke();
  bool invoke_on_hollow_object(const Method& target, Arguments arguments);
  void call(Method& target, Arguments arguments);
  bool should_inline(const Method& target) const;

  Parser& parser_;
  Assembly& code_;
  Graph& graph_;
  Thread& thread_;
  Class& holder_;
  const classfile::Instruction& instruction_;
};

/// Whether the class belongs to the JDK.
bool is_in_library(const Class& type);
bool is_throwable(const Class& type);

}  // namespace heddle::runtime::jit
