#pragma once

#include <cstdint>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

/// What an attribute belongs to.
enum class Place : uint8_t { Class = 1, Field = 2, Method = 4, Code = 8, RecordComponent = 16, Module = 32 };

/// Reads one attribute. Throws `FormatError`, naming `file`, if its name is not text.
Attribute read_attribute(ByteReader& in, const ClassFile& file, Place place);
/// Reads the count and the attributes of one record component.
std::vector<Attribute> read_component_attributes(ByteReader& in, const ClassFile& file);

}  // namespace heddle::classfile
