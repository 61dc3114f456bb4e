#pragma once

// Decoders for attributes, run on demand. Each takes what owns the attribute, and gives an empty result if it is
// absent. `read_class` has checked every index returned here. See also annotations.hpp, module_descriptor.hpp and
// stack_map_table.hpp, whose attributes it does not check.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

struct LineNumber {
  uint16_t start_bci;
  uint16_t line;
};

struct LocalVariable {
  uint16_t start_bci;
  uint16_t length;
  std::string_view name;
  std::string_view type;  ///< A descriptor, or a signature in `local_variable_types`.
  uint16_t slot;
};

struct InnerClass {
  uint16_t inner_class;
  uint16_t outer_class;  ///< 0 unless it is a member.
  uint16_t name_index;   ///< 0 if it is anonymous.
  uint16_t access;
};

struct EnclosingMethod {
  uint16_t class_index;
  uint16_t name_and_type_index;  ///< 0 in an initialiser.
};

struct BootstrapMethod {
  uint16_t method_handle;
  std::vector<uint16_t> arguments;
};

struct MethodParameter {
  uint16_t name_index;  ///< Unchecked, since reflection must report a bad one as `MalformedParametersException`.
  uint16_t access;
};

struct RecordComponent {
  std::string_view name;
  std::string_view descriptor;
  std::vector<Attribute> attributes;
};

/// The source line of the instruction at `bci`, or -1. Does not allocate.
int line_of(const Code& code, uint32_t bci);
std::vector<LineNumber> line_numbers(const Code& code);
std::vector<LocalVariable> local_variables(const ConstantPool& pool, const Code& code);
std::vector<LocalVariable> local_variable_types(const ConstantPool& pool, const Code& code);

/// The pool index of a static field's initial value, or 0.
uint16_t constant_value(const Member& field);
/// The `Class` constants of a method's `throws` clause.
std::vector<uint16_t> declared_exceptions(const Member& method);
std::optional<std::vector<MethodParameter>> method_parameters(const Member& method);
/// The generic signature of a class, member or record component.
std::optional<std::string_view> signature(const ConstantPool& pool, Attributes attributes);

std::optional<std::string_view> source_file(const ClassFile& file);
std::optional<std::string_view> source_debug_extension(const ClassFile& file);
std::vector<InnerClass> inner_classes(const ClassFile& file);
std::optional<EnclosingMethod> enclosing_method(const ClassFile& file);
std::vector<BootstrapMethod> bootstrap_methods(const ClassFile& file);
/// One entry of `bootstrap_methods`, without decoding the rest.
BootstrapMethod bootstrap_method(const ClassFile& file, uint16_t bootstrap_index);
/// A `Class` constant, or 0.
uint16_t nest_host(const ClassFile& file);
std::vector<uint16_t> nest_members(const ClassFile& file);
/// Present if the class is sealed.
std::optional<std::vector<uint16_t>> permitted_subclasses(const ClassFile& file);
std::optional<std::vector<RecordComponent>> record_components(const ClassFile& file);

}  // namespace heddle::classfile
