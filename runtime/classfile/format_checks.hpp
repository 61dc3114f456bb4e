#pragma once

// The format checks of JVMS 4.8, which `read_class` runs on untrusted input. Each throws `FormatError`. Where HotSpot
// is more lenient than JVMS they follow HotSpot, since libraries in use depend on that.

#include <algorithm>
#include <string_view>
#include <vector>

#include "runtime/classfile/class_file.hpp"

namespace heddle::classfile {

/// Needs only the versions and the pool, and makes the pool's accessors safe. The other checks rely on it.
void check_constant_pool(const ClassFile& file);
/// The flags, names and descriptors of the class and its members.
void check_declarations(const ClassFile& file);
void check_attributes(const ClassFile& file);

void check_class_flags(const ClassFile& file, uint16_t access);
void check_field_name_and_type(const ClassFile& file, NameAndType field);
void check_method_name_and_type(const ClassFile& file, NameAndType method);

/// Throws "`problem` in class file NAME".
[[noreturn]] void reject(const ClassFile& file, std::string_view problem);
[[noreturn]] void reject_index(const ClassFile& file, size_t index, std::string_view purpose);

inline void require_tag(const ClassFile& file, size_t index, Tag tag, std::string_view purpose) {
  if (file.pool.tag(index) != tag) reject_index(file, index, purpose);
}

/// Sorts `values` and returns one that is there twice, or null.
template <typename T>
const T* find_duplicate(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  const auto duplicate = std::adjacent_find(values.begin(), values.end());
  return duplicate == values.end() ? nullptr : &*duplicate;
}

}  // namespace heddle::classfile
