// Checks each attribute that attributes.hpp decodes, so that decoding cannot fail or leave the constant pool.

#include <fmt/core.h>

#include <tuple>

#include "runtime/classfile/attribute_kinds.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/format_checks.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

bool may_repeat(AttributeKind kind) {
  return kind == AttributeKind::Unknown || kind == AttributeKind::LineNumberTable ||
         kind == AttributeKind::LocalVariableTable || kind == AttributeKind::LocalVariableTypeTable ||
         kind == AttributeKind::Synthetic || kind == AttributeKind::Deprecated || kind == AttributeKind::Exceptions;
}

Tag constant_tag_for(std::string_view descriptor) {
  switch (basic_type(descriptor)) {
    case BasicType::Long: return Tag::Long;
    case BasicType::Float: return Tag::Float;
    case BasicType::Double: return Tag::Double;
    case BasicType::Object:
    case BasicType::Array: return descriptor == "Ljava/lang/String;" ? Tag::String : Tag::Unusable;
    default: return Tag::Integer;
  }
}

class AttributeChecker {
 public:
  explicit AttributeChecker(const ClassFile& file) : file_(file), pool_(file.pool) {}

  void check_class() {
    for (const Member& field : file_.fields) check_all(field.attributes, &field);
    for (const Member& method : file_.methods) {
      check_all(method.attributes, &method);
      if (method.code != nullptr) check_code(method);
    }
    check_all(file_.attributes, nullptr);
    if (find_attribute(file_.attributes, AttributeKind::NestMembers) != nullptr && nest_host(file_) != 0) {
      reject(file_, "Conflicting NestHost and NestMembers attributes");
    }
    check_bootstrap_indices();
  }

 private:
  /// A variable's range, name and slot.
  using VariableKey = std::tuple<uint16_t, uint16_t, uint16_t, uint16_t>;

  bool is_since(int release) const { return file_.major_version >= major_version_of(release); }

  uint16_t read_index(ByteReader& in, Tag tag, std::string_view purpose) const {
    const uint16_t index = in.u2();
    require_tag(file_, index, tag, purpose);
    return index;
  }

  uint16_t read_optional_index(ByteReader& in, Tag tag, std::string_view purpose) const {
    const uint16_t index = in.u2();
    if (index != 0) require_tag(file_, index, tag, purpose);
    return index;
  }

  /// `member` is the field or method that the attributes are in, if any.
  void check_all(Attributes attributes, const Member* member) {
    uint64_t seen = 0;
    for (const Attribute& attribute : attributes) {
      if (attribute.kind == AttributeKind::ConstantValue && !member->is_static()) continue;
      const std::string_view name = pool_.utf8(attribute.name_index);
      const uint64_t bit = uint64_t{1} << static_cast<int>(attribute.kind);
      if ((seen & bit) != 0 && !may_repeat(attribute.kind))
        reject(file_, fmt::format("Multiple '{}' attributes", name));
      seen |= bit;

      ByteReader in(attribute.bytes);
      check_content(attribute.kind, name, in, member);
      if (!in.at_end()) reject(file_, fmt::format("Wrong {} attribute length {}", name, attribute.bytes.size()));
    }
  }

  void check_content(AttributeKind kind, std::string_view name, ByteReader& in, const Member* member) {
    switch (kind) {
      case AttributeKind::Synthetic:
      case AttributeKind::Deprecated: break;
      case AttributeKind::Signature:
      case AttributeKind::SourceFile: read_index(in, Tag::Utf8, name); break;
      case AttributeKind::NestHost: read_index(in, Tag::Class, name); break;
      case AttributeKind::PermittedSubclasses:
        if ((file_.access & kAccFinal) != 0) reject(file_, "PermittedSubclasses attribute in final class");
        [[fallthrough]];
      case AttributeKind::Exceptions:
      case AttributeKind::NestMembers:
        for (int count = in.u2(); count > 0; --count) read_index(in, Tag::Class, name);
        break;
      case AttributeKind::EnclosingMethod:
        read_index(in, Tag::Class, name);
        read_optional_index(in, Tag::NameAndType, name);
        break;
      case AttributeKind::MethodParameters: in.skip(in.u1() * 4); break;
      case AttributeKind::ConstantValue: check_constant_value(in, *member); break;
      case AttributeKind::LineNumberTable: check_line_numbers(in, *member->code); break;
      case AttributeKind::LocalVariableTable: check_variables(in, *member->code, name, false); break;
      case AttributeKind::LocalVariableTypeTable: check_variables(in, *member->code, name, true); break;
      case AttributeKind::InnerClasses: check_inner_classes(in); break;
      case AttributeKind::BootstrapMethods: check_bootstrap_methods(in); break;
      case AttributeKind::Record: check_record(in); break;
      default: in.skip(in.remaining()); break;
    }
  }

  void check_constant_value(ByteReader& in, const Member& field) const {
    const Tag tag = constant_tag_for(field.descriptor);
    if (tag == Tag::Unusable || pool_.tag(in.u2()) != tag) reject(file_, "Inconsistent constant value type");
  }

  void check_code(const Member& method) {
    const size_t length = method.code->bytecode.size();
    for (const ExceptionHandler& handler : method.code->handlers) {
      if (handler.start_bci >= handler.end_bci || handler.end_bci > length)
        reject(file_, "Illegal exception table range");
      if (handler.handler_bci >= length) reject(file_, "Illegal exception table handler");
      if (handler.catch_type != 0 && pool_.tag(handler.catch_type) != Tag::Class) {
        reject(file_, "Catch type in exception table has bad constant type");
      }
    }
    variables_.clear();
    generic_variables_.clear();
    check_all(method.code->attributes, &method);
    if (is_since(5) && !variables_.empty()) check_variables_agree();
  }

  void check_line_numbers(ByteReader& in, const Code& code) const {
    for (int count = in.u2(); count > 0; --count) {
      if (in.u2() >= code.bytecode.size()) reject(file_, "Invalid pc in LineNumberTable");
      in.skip(2);
    }
  }

  void check_variables(ByteReader& in, const Code& code, std::string_view table, bool generic) {
    for (int count = in.u2(); count > 0; --count) {
      const uint16_t start = in.u2();
      const uint16_t length = in.u2();
      const uint16_t name = read_index(in, Tag::Utf8, table);
      const std::string_view type = pool_.utf8(read_index(in, Tag::Utf8, table));
      const uint16_t slot = in.u2();
      if (start >= code.bytecode.size()) reject(file_, fmt::format("Invalid pc {} in {}", start, table));
      if (size_t{start} + length > code.bytecode.size())
        reject(file_, fmt::format("Invalid length {} in {}", length, table));
      // A generic signature is not checked, so any valid descriptor can stand in for it.
      const std::string_view descriptor = generic ? "I" : type;
      check_field_name_and_type(file_, {pool_.utf8(name), descriptor});
      if (slot + slot_count(basic_type(descriptor)) > code.max_locals) {
        reject(file_, fmt::format("Invalid index {} in {}", slot, table));
      }
      (generic ? generic_variables_ : variables_).emplace_back(start, length, name, slot);
    }
  }

  void check_variables_agree() {
    const auto name_of = [&](const VariableKey& key) { return pool_.utf8(std::get<2>(key)); };
    if (const auto* key = find_duplicate(variables_)) {
      reject(file_, fmt::format("Duplicated LocalVariableTable attribute entry '{}'", name_of(*key)));
    }
    if (const auto* key = find_duplicate(generic_variables_)) {
      reject(file_, fmt::format("Duplicated LocalVariableTypeTable attribute entry '{}'", name_of(*key)));
    }
    for (const VariableKey& key : generic_variables_) {
      if (!std::binary_search(variables_.begin(), variables_.end(), key)) {
        reject(file_, fmt::format("LVTT entry for '{}' does not match any LVT entry", name_of(key)));
      }
    }
  }

  void check_inner_classes(ByteReader& in) const {
    std::vector<std::tuple<uint16_t, uint16_t, uint16_t, uint16_t>> entries;
    for (int count = in.u2(); count > 0; --count) {
      const uint16_t inner = read_index(in, Tag::Class, "inner class");
      const uint16_t outer = read_optional_index(in, Tag::Class, "outer class");
      const uint16_t name = read_optional_index(in, Tag::Utf8, "inner class name");
      const uint16_t access = with_implied_class_flags(in.u2() & kInnerClassFlags, file_.major_version);
      if (outer != 0 && pool_.class_name(outer).starts_with('[')) {
        reject(file_, "Outer class is an array class in InnerClasses attribute");
      }
      if (inner == outer) reject(file_, "Class is both outer and inner class");
      check_class_flags(file_, access);
      entries.emplace_back(inner, outer, name, access);
    }
    if (!is_since(5)) {
      in.skip(in.remaining());
    } else if (find_duplicate(entries) != nullptr) {
      reject(file_, "Duplicate entry in InnerClasses attribute");
    }
  }

  void check_bootstrap_methods(ByteReader& in) {
    bootstrap_count_ = in.u2();
    for (int i = 0; i < bootstrap_count_; ++i) {
      read_index(in, Tag::MethodHandle, "bootstrap method");
      for (int count = in.u2(); count > 0; --count) {
        const uint16_t argument = in.u2();
        if (pool_.loadable_descriptor(argument).empty()) reject_index(file_, argument, "bootstrap argument");
      }
    }
  }

  void check_bootstrap_indices() const {
    for (size_t i = 1; i < pool_.size(); ++i) {
      if (pool_.tag(i) != Tag::Dynamic && pool_.tag(i) != Tag::InvokeDynamic) continue;
      if (bootstrap_count_ < 0) reject(file_, "Missing BootstrapMethods attribute");
      if (pool_.first_u2(i) >= bootstrap_count_)
        reject(file_, fmt::format("Bad bootstrap method index at constant pool index {}", i));
    }
  }

  void check_record(ByteReader& in) {
    for (int count = in.u2(); count > 0; --count) {
      const uint16_t name = read_index(in, Tag::Utf8, "record component name");
      const uint16_t descriptor = read_index(in, Tag::Utf8, "record component descriptor");
      check_field_name_and_type(file_, {pool_.utf8(name), pool_.utf8(descriptor)});
      check_all(read_component_attributes(in, file_), nullptr);
    }
  }

  const ClassFile& file_;
  const ConstantPool& pool_;
  int bootstrap_count_ = -1;
  std::vector<VariableKey> variables_;
  std::vector<VariableKey> generic_variables_;
};

}  // namespace

void check_attributes(const ClassFile& file) { AttributeChecker(file).check_class(); }

}  // namespace heddle::classfile
