#pragma once

// Methods of the library that the compiler knows. Each gives exactly what the interpreter's call would.

#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {

/// One call, which may be of such a method.
class Intrinsics {
 public:
  Intrinsics(Parser& parser, Method& target, Arguments arguments, Exits& exits)
      : parser_(parser),
        code_(parser.code_),
        graph_(parser.graph_),
        target_(target),
        arguments_(arguments),
        exits_(exits) {}

  /// Returns false, in a block that goes on, if the call must still be made.
  bool expand();

 private:
  // intrinsics.cpp
  bool takes_same_steps() const;
  bool expand_number();
  bool expand_math();
  bool expand_object();
  bool expand_class();
  bool expand_system();
  bool expand_boxing();
  bool identity_hash(Node* object);
  bool clone_instance();
  bool attempt_in_leaf();
  Node* product_array();
  Class* constant_class(Node* mirror) const;
  Node* class_in(Node* mirror);

  // array_intrinsics.cpp
  bool copy_elements();
  bool clone_array();
  bool new_array();
  const Class* exact_array_class(Node* array);
  void call_copy(const Class& type, Arguments arguments);

  // unsafe_intrinsics.cpp
  bool expand_unsafe();
  bool access_memory(std::string_view verb, BasicType type, std::string_view mode);

  /// Ends the call with this result, which is null if it has none.
  bool give(Node* value) {
    code_.suspend_to(exits_, value);
    return true;
  }
  bool is(std::string_view name) const { return target_.name == name; }

  Parser& parser_;
  Assembly& code_;
  Graph& graph_;
  Method& target_;
  Arguments arguments_;
  Exits& exits_;
};

}  // namespace heddle::runtime::jit
