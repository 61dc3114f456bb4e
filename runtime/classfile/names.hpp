#pragma once

// The grammar of names and descriptors (JVMS 4.2 and 4.3). Before version 49, names had to be Java identifiers.

#include <cstdint>
#include <string_view>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

inline constexpr std::string_view kConstructorName = "<init>";
inline constexpr std::string_view kInitializerName = "<clinit>";
inline constexpr std::string_view kObjectName = "java/lang/Object";
inline constexpr size_t kMaxArrayDimensions = 255;

/// A name with slashes, or an array's descriptor.
bool is_class_name(std::string_view text, uint16_t major_version = kNewestMajorVersion);
bool is_field_name(std::string_view text, uint16_t major_version = kNewestMajorVersion);
bool is_method_name(std::string_view text, uint16_t major_version = kNewestMajorVersion);
bool is_field_descriptor(std::string_view text, uint16_t major_version = kNewestMajorVersion);
/// Does not limit the number of parameters.
bool is_method_descriptor(std::string_view text, uint16_t major_version = kNewestMajorVersion);

}  // namespace heddle::classfile
