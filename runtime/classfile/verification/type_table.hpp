#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/flow/type.hpp"
#include "runtime/classfile/verification/verifier.hpp"

namespace heddle::classfile {

/// The reference types that one class's code mentions, and how they are related. A type is a name until a question
/// needs its class, so most are never loaded.
class TypeTable {
 public:
  TypeTable(const ClassFile& file, ClassHierarchy& hierarchy);
  virtual ~TypeTable() = default;

  Type object() const { return object_; }
  Type throwable() const { return throwable_; }
  Type current() const { return current_; }

  Type of_class_constant(uint16_t index);
  /// For a field descriptor. The small integer types are all `int`.
  Type of_descriptor(std::string_view descriptor);
  Type array_of(Type component);
  Type primitive_array(BasicType element);

  /// The kind of an array's elements, with `Object` for any reference. `Void` if the type is not an array.
  BasicType element_kind(Type type) const;
  Type component(Type reference_array) const { return entries_[reference_array.payload()].component; }

  /// As JVMS has it, any object may stand for an interface.
  bool is_assignable(Type from, Type to) { return from == to || to == kTop || is_subtype(from, to); }
  /// The most specific type that both are assignable to, ignoring interfaces.
  virtual Type merge(Type a, Type b);

  /// JVMS 4.10.1.8: a protected member of a superclass in another package may be used only on the current class's
  /// own instances.
  bool may_access_on(Type receiver, const MemberRef& member);

  /// In the words of HotSpot's messages.
  std::string describe(Type type) const;
  /// As a `Class` constant names a reference type.
  std::string name_of(Type type) const;

 protected:
  using Class = ClassHierarchy::Class;

  struct Entry {
    std::string_view name;  ///< Empty for an array.
    Class loaded = nullptr;
    BasicType element = BasicType::Void;
    Type component = kTop;
    Type array = kTop;  ///< The array of this type, once it has been needed.
  };

  Type add(const Entry& entry);
  Type named(std::string_view name);
  Type of_class(Class type);
  Class load(Type type);
  virtual bool is_subtype(Type from, Type to);
  bool is_subclass(Class type, Class ancestor);

  const ConstantPool& pool_;
  ClassHierarchy& hierarchy_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, Type> by_name_;
  std::unordered_map<BasicType, Type> primitive_arrays_;
  std::vector<Type> by_constant_;
  Type object_;
  Type throwable_;
  Type current_;
};

/// `verify`, with a table that may answer in its own way.
void verify(const ClassFile& file, TypeTable& types);

}  // namespace heddle::classfile
