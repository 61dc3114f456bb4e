#pragma once

// Types in a world where some classes are missing, as a library's optional dependencies usually are.
//
// A subtype test that a missing class would decide is taken on trust. Where two types meet and their common superclass
// cannot be found, the result is a *join*, which remembers every type that the code goes on to use it as. The most
// specific of those will do in a stack map, since the code is correct only if all that flows there is one. Guessing
// `Object` instead would give classes that fail to verify once the missing ones are present.

#include <deque>
#include <map>
#include <set>

#include "runtime/classfile/edit/class_index.hpp"
#include "runtime/classfile/verification/type_table.hpp"

namespace heddle::classfile {

class OpenTypes final : public TypeTable {
 public:
  /// `file` must be the index's current class.
  OpenTypes(const ClassFile& file, ClassIndex& index) : TypeTable(file, index), index_(index) {}

  Type merge(Type a, Type b) override;
  /// The type to declare for `type` once its method is solved. Throws `Violation` if that takes a missing class.
  Type settle(Type type);
  /// Keeps one method's uses from bearing on the next one's joins.
  void forget_joins() { by_members_.clear(); }

 private:
  /// Types are held by their payloads.
  using Types = std::set<uint32_t>;

  struct Join {
    Types members;
    Types uses = {};
    Types wider = {};  ///< The joins that this one flows into.
    Type settled = kTop;
  };

  bool is_subtype(Type from, Type to) override;
  bool is_class(Type type) const {
    return type.kind() == Type::Kind::Reference && element_kind(type) == BasicType::Void;
  }
  Join* join_of(Type type);
  Type join(Type a, Type b);
  Types uses_of(Type type);
  bool is_named_by(Type type, Tag member_tag) const;
  bool is_surely_subtype(Type from, Type to, const Join& join);

  ClassIndex& index_;
  std::map<uint32_t, Join> joins_;
  std::map<Types, Type> by_members_;
  std::set<std::pair<uint32_t, uint32_t>> trusted_subtypes_;
  std::deque<std::string> names_;
  size_t members_held_ = 0;
};

}  // namespace heddle::classfile
