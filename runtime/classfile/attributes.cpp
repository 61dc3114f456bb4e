#include "runtime/classfile/attributes.hpp"

#include "runtime/classfile/attribute_kinds.hpp"

namespace heddle::classfile {
namespace {

/// Calls `read_entry(in)` for each entry of each attribute of a kind that is a count followed by entries.
template <typename ReadEntry>
void for_each_entry(Attributes attributes, AttributeKind kind, ReadEntry read_entry) {
  for (const Attribute& attribute : attributes) {
    if (attribute.kind != kind) continue;
    ByteReader in(attribute.bytes);
    for (int count = in.u2(); count > 0; --count) read_entry(in);
  }
}

template <typename ReadEntry>
auto entries(Attributes attributes, AttributeKind kind, ReadEntry read_entry) {
  std::vector<std::invoke_result_t<ReadEntry, ByteReader&>> result;
  for_each_entry(attributes, kind, [&](ByteReader& in) { result.push_back(read_entry(in)); });
  return result;
}

std::vector<uint16_t> indices(Attributes attributes, AttributeKind kind) {
  return entries(attributes, kind, [](ByteReader& in) { return in.u2(); });
}

uint16_t single_index(Attributes attributes, AttributeKind kind) {
  const Attribute* attribute = find_attribute(attributes, kind);
  return attribute != nullptr ? ByteReader(attribute->bytes).u2() : 0;
}

std::optional<std::string_view> single_text(const ConstantPool& pool, Attributes attributes, AttributeKind kind) {
  const uint16_t index = single_index(attributes, kind);
  if (index == 0) return std::nullopt;
  return pool.utf8(index);
}

LineNumber read_line_number(ByteReader& in) { return {in.u2(), in.u2()}; }

std::vector<LocalVariable> variables(const ConstantPool& pool, const Code& code, AttributeKind kind) {
  return entries(code.attributes, kind, [&](ByteReader& in) {
    return LocalVariable{in.u2(), in.u2(), pool.utf8(in.u2()), pool.utf8(in.u2()), in.u2()};
  });
}

BootstrapMethod read_bootstrap_method(ByteReader& in) {
  BootstrapMethod method{in.u2(), std::vector<uint16_t>(in.u2())};
  for (uint16_t& argument : method.arguments) argument = in.u2();
  return method;
}

}  // namespace

int line_of(const Code& code, uint32_t bci) {
  // Entries are in no order. Among equals HotSpot takes the first exact match, and otherwise the last.
  int best_start = -1;
  int best_line = -1;
  for_each_entry(code.attributes, AttributeKind::LineNumberTable, [&](ByteReader& in) {
    const LineNumber entry = read_line_number(in);
    if (entry.start_bci <= bci && entry.start_bci >= best_start && best_start != static_cast<int>(bci)) {
      best_start = entry.start_bci;
      best_line = entry.line;
    }
  });
  return best_line;
}

std::vector<LineNumber> line_numbers(const Code& code) {
  return entries(code.attributes, AttributeKind::LineNumberTable, read_line_number);
}

std::vector<LocalVariable> local_variables(const ConstantPool& pool, const Code& code) {
  return variables(pool, code, AttributeKind::LocalVariableTable);
}

std::vector<LocalVariable> local_variable_types(const ConstantPool& pool, const Code& code) {
  return variables(pool, code, AttributeKind::LocalVariableTypeTable);
}

uint16_t constant_value(const Member& field) {
  return field.is_static() ? single_index(field.attributes, AttributeKind::ConstantValue) : 0;
}

std::vector<uint16_t> declared_exceptions(const Member& method) {
  return indices(method.attributes, AttributeKind::Exceptions);
}

std::optional<std::vector<MethodParameter>> method_parameters(const Member& method) {
  const Attribute* attribute = find_attribute(method.attributes, AttributeKind::MethodParameters);
  if (attribute == nullptr) return std::nullopt;
  ByteReader in(attribute->bytes);
  std::vector<MethodParameter> result(in.u1());
  for (MethodParameter& parameter : result) parameter = {in.u2(), in.u2()};
  return result;
}

std::optional<std::string_view> signature(const ConstantPool& pool, Attributes attributes) {
  return single_text(pool, attributes, AttributeKind::Signature);
}

std::optional<std::string_view> source_file(const ClassFile& file) {
  return single_text(file.pool, file.attributes, AttributeKind::SourceFile);
}

std::optional<std::string_view> source_debug_extension(const ClassFile& file) {
  const Attribute* attribute = find_attribute(file.attributes, AttributeKind::SourceDebugExtension);
  if (attribute == nullptr) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(attribute->bytes.data()), attribute->bytes.size());
}

std::vector<InnerClass> inner_classes(const ClassFile& file) {
  return entries(file.attributes, AttributeKind::InnerClasses, [&](ByteReader& in) {
    return InnerClass{in.u2(), in.u2(), in.u2(),
                      with_implied_class_flags(in.u2() & kInnerClassFlags, file.major_version)};
  });
}

std::optional<EnclosingMethod> enclosing_method(const ClassFile& file) {
  const Attribute* attribute = find_attribute(file.attributes, AttributeKind::EnclosingMethod);
  if (attribute == nullptr) return std::nullopt;
  ByteReader in(attribute->bytes);
  return EnclosingMethod{in.u2(), in.u2()};
}

std::vector<BootstrapMethod> bootstrap_methods(const ClassFile& file) {
  return entries(file.attributes, AttributeKind::BootstrapMethods, read_bootstrap_method);
}

BootstrapMethod bootstrap_method(const ClassFile& file, uint16_t bootstrap_index) {
  ByteReader in(find_attribute(file.attributes, AttributeKind::BootstrapMethods)->bytes);
  in.skip(2);
  for (int i = 0; i < bootstrap_index; ++i) {
    in.skip(2);
    in.skip(in.u2() * 2);
  }
  return read_bootstrap_method(in);
}

uint16_t nest_host(const ClassFile& file) { return single_index(file.attributes, AttributeKind::NestHost); }

std::vector<uint16_t> nest_members(const ClassFile& file) {
  return indices(file.attributes, AttributeKind::NestMembers);
}

std::optional<std::vector<uint16_t>> permitted_subclasses(const ClassFile& file) {
  if (find_attribute(file.attributes, AttributeKind::PermittedSubclasses) == nullptr) return std::nullopt;
  return indices(file.attributes, AttributeKind::PermittedSubclasses);
}

std::optional<std::vector<RecordComponent>> record_components(const ClassFile& file) {
  if (find_attribute(file.attributes, AttributeKind::Record) == nullptr) return std::nullopt;
  return entries(file.attributes, AttributeKind::Record, [&](ByteReader& in) {
    return RecordComponent{file.pool.utf8(in.u2()), file.pool.utf8(in.u2()), read_component_attributes(in, file)};
  });
}

}  // namespace heddle::classfile
