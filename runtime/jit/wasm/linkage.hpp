#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/execution/thread.hpp"
#include "runtime/jit/ir/node.hpp"

namespace heddle::runtime::jit::wasm {

/// "i32" and so on. A reference is an address.
std::string_view type_name(Kind kind);
/// The same, but a real number is its bits, as it is in calls and static fields.
std::string_view bits_type_name(Kind kind);

/// What the functions of a module share: their names, the static fields, the classes' numbers and the constant objects.
/// Each is added when first asked for. Only the constructor collects.
class Linkage {
 public:
  explicit Linkage(Thread& thread);

  /// Whether any call has a handler. If not, a throw that leaves its function traps at once.
  bool propagates_exceptions = false;

  std::string name_of(const Member& member);
  /// The global that holds a static field.
  std::string variable(const Field& field);
  /// As support.hpp describes it.
  uint32_t number_of(const Class& type);
  /// The function that tells from a class's number whether it is a subtype of `type`.
  std::string subtype_test(const Class& type);
  /// Of a copy, which has contents only if it is an array of primitives.
  uint32_t address_of(Object* object);
  /// The address of the one exception that stands for all that the routine would make.
  uint32_t exception_of(Routine routine);

  /// The memory, the data, the globals and the functions that depend on all of the above.
  std::string definitions();

 private:
  uint32_t add_object(const Class& type, int32_t length, std::string_view contents);

  std::map<const Member*, std::string> names_;
  std::vector<const Field*> fields_;
  /// In the order in which they came, so that a module does not depend on the VM's addresses.
  std::vector<std::pair<const Class*, uint32_t>> numbers_;
  std::vector<const Class*> tested_;
  std::map<Object*, uint32_t> addresses_;
  std::map<Routine, uint32_t> exceptions_;
  std::string data_;
};

}  // namespace heddle::runtime::jit::wasm
