#pragma once

// A class with malformed annotations must still load, so these decoders check as they go and throw `FormatError`.

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

struct ElementValue {
  char tag = 0;                        ///< One of `BCDFIJSZs` for constants, or `e`, `c`, `@` or `[`.
  std::string_view name;               ///< The element's name, if this value is directly inside an annotation.
  uint16_t constant_index = 0;         ///< The constant, or the name of the enum constant.
  std::string_view descriptor;         ///< The type of the enum, class literal or nested annotation.
  std::vector<ElementValue> elements;  ///< Of the array or nested annotation.
};

struct Annotation {
  std::string_view descriptor;
  std::vector<ElementValue> elements;
};

struct TypeAnnotation {
  uint8_t target_type;
  Bytes target_info;
  Bytes type_path;  ///< Pairs of a kind and a type argument's index.
  Annotation annotation;
};

/// Whether a run-time visible annotation has that descriptor. Never throws: the search ends at malformed data.
bool has_annotation(const ConstantPool& pool, Attributes attributes, std::string_view descriptor);

/// Each decodes its attribute in either the visible or the invisible form.
std::vector<Annotation> decode_annotations(const ConstantPool& pool, const Attribute& attribute);
std::vector<std::vector<Annotation>> decode_parameter_annotations(const ConstantPool& pool, const Attribute& attribute);
std::vector<TypeAnnotation> decode_type_annotations(const ConstantPool& pool, const Attribute& attribute);

ElementValue decode_annotation_default(const ConstantPool& pool, const Attribute& attribute);

}  // namespace heddle::classfile
