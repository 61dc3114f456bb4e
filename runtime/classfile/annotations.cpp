#include "runtime/classfile/annotations.hpp"

#include <fmt/core.h>

#include "runtime/classfile/limits.hpp"

namespace heddle::classfile {
namespace {

/// Bounds the recursion, since the caller's stack may be small.

class AnnotationReader {
 public:
  AnnotationReader(const ConstantPool& pool, const Attribute& attribute) : pool_(pool), in_(attribute.bytes) {}

  bool contains(std::string_view descriptor) {
    for (int count = in_.u2(); count > 0; --count) {
      if (text() == descriptor) return true;
      named_values(0);
    }
    return false;
  }

  std::vector<Annotation> annotations() {
    std::vector<Annotation> result;
    for (int count = in_.u2(); count > 0; --count) result.push_back(annotation());
    return result;
  }

  std::vector<std::vector<Annotation>> parameter_annotations() {
    std::vector<std::vector<Annotation>> result(in_.u1());
    for (std::vector<Annotation>& parameter : result) parameter = annotations();
    return result;
  }

  std::vector<TypeAnnotation> type_annotations() {
    std::vector<TypeAnnotation> result;
    for (int count = in_.u2(); count > 0; --count) {
      const uint8_t target = in_.u1();
      result.push_back({target, in_.bytes(target_info_size(target)), in_.bytes(in_.u1() * 2), annotation()});
    }
    return result;
  }

  ElementValue value(int depth) {
    if (depth > kMaxValueNesting) throw FormatError("Annotation is nested too deeply");
    ElementValue result;
    switch (result.tag = static_cast<char>(in_.u1())) {
      case 'B':
      case 'C':
      case 'I':
      case 'S':
      case 'Z': result.constant_index = index(Tag::Integer); break;
      case 'D': result.constant_index = index(Tag::Double); break;
      case 'F': result.constant_index = index(Tag::Float); break;
      case 'J': result.constant_index = index(Tag::Long); break;
      case 'e': result.descriptor = text(); [[fallthrough]];
      case 's': result.constant_index = index(Tag::Utf8); break;
      case 'c': result.descriptor = text(); break;
      case '@':
        result.descriptor = text();
        result.elements = named_values(depth + 1);
        break;
      case '[':
        for (int count = in_.u2(); count > 0; --count) result.elements.push_back(value(depth + 1));
        break;
      default: throw FormatError(fmt::format("Unknown annotation element tag {}", static_cast<uint8_t>(result.tag)));
    }
    return result;
  }

 private:
  uint16_t index(Tag tag) {
    const uint16_t result = in_.u2();
    if (pool_.tag(result) != tag)
      throw FormatError(fmt::format("Invalid constant pool index {} in annotation", result));
    return result;
  }

  std::string_view text() { return pool_.utf8(index(Tag::Utf8)); }
  Annotation annotation() { return {text(), named_values(0)}; }

  std::vector<ElementValue> named_values(int depth) {
    std::vector<ElementValue> result;
    for (int count = in_.u2(); count > 0; --count) {
      const std::string_view name = text();
      result.emplace_back(value(depth)).name = name;
    }
    return result;
  }

  /// JVMS tables 4.7.20-A to C.
  size_t target_info_size(uint8_t target) const {
    if (target >= 0x13 && target <= 0x15) return 0;
    if (target <= 0x01 || target == 0x16) return 1;
    if ((target >= 0x10 && target <= 0x17) || (target >= 0x42 && target <= 0x46)) return 2;
    if (target >= 0x47 && target <= 0x4b) return 3;
    if (target == 0x40 || target == 0x41) return 2 + ByteReader(in_).u2() * 6;
    throw FormatError(fmt::format("Unknown type annotation target {}", target));
  }

  const ConstantPool& pool_;
  ByteReader in_;
};

}  // namespace

bool has_annotation(const ConstantPool& pool, Attributes attributes, std::string_view descriptor) {
  const Attribute* attribute = find_attribute(attributes, AttributeKind::RuntimeVisibleAnnotations);
  try {
    return attribute != nullptr && AnnotationReader(pool, *attribute).contains(descriptor);
  } catch (const FormatError&) {
    return false;
  }
}

std::vector<Annotation> decode_annotations(const ConstantPool& pool, const Attribute& attribute) {
  return AnnotationReader(pool, attribute).annotations();
}

std::vector<std::vector<Annotation>> decode_parameter_annotations(const ConstantPool& pool,
                                                                  const Attribute& attribute) {
  return AnnotationReader(pool, attribute).parameter_annotations();
}

std::vector<TypeAnnotation> decode_type_annotations(const ConstantPool& pool, const Attribute& attribute) {
  return AnnotationReader(pool, attribute).type_annotations();
}

ElementValue decode_annotation_default(const ConstantPool& pool, const Attribute& attribute) {
  return AnnotationReader(pool, attribute).value(0);
}

}  // namespace heddle::classfile
