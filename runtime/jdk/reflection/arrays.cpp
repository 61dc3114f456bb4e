// java.lang.reflect.Array.

#include <optional>
#include <vector>

#include "runtime/classes/loading.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kIllegalArgument = "java/lang/IllegalArgumentException";

const Class& component_of(Thread& thread, Handle array) {
  const Class& type = class_of(require_non_null(thread, array).get());
  if (!type.is_array()) throw_new(thread, kIllegalArgument, "Argument is not an array");
  return *type.component;
}

BasicType primitive_component_of(Thread& thread, Handle array) {
  const Class& component = component_of(thread, array);
  if (!component.is_primitive()) throw_new(thread, kIllegalArgument, "Argument is not an array of primitive type");
  return component.basic_type;
}

size_t element_offset(Thread& thread, Handle array, int32_t index) {
  if (index < 0 || index >= array.array()->length) throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException");
  return Array::kDataOffset + (static_cast<size_t>(index) << array->shape().element_shift);
}

int32_t length_of(Thread& thread, Handle array) {
  component_of(thread, array);
  return array.array()->length;
}

Object* get_boxed(Thread& thread, Handle array, int32_t index) {
  const BasicType type = component_of(thread, array).basic_type;
  const size_t offset = element_offset(thread, array, index);
  return box(thread, type, read_value(array.get(), offset, type));
}

template <typename T, BasicType Type>
T get_primitive(Thread& thread, Handle array, int32_t index) {
  const BasicType type = primitive_component_of(thread, array);
  const size_t offset = element_offset(thread, array, index);
  return from_bits<T>(widen_argument(thread, Primitive{type, read_value(array.get(), offset, type)}, Type));
}

void set_boxed(Thread& thread, Handle array, int32_t index, Handle value) {
  const Class& component = component_of(thread, array);
  if (component.is_primitive() && !value) throw_new(thread, kIllegalArgument);
  const size_t offset = element_offset(thread, array, index);
  if (component.is_primitive()) {
    const uint64_t bits = widen_argument(thread, unbox(value.get()), component.basic_type);
    write_value(array.get(), offset, component.basic_type, bits);
  } else {
    if (value && !is_instance(value.get(), component))
      throw_new(thread, kIllegalArgument, "array element type mismatch");
    set_element(array, index, value.get());
  }
}

template <typename T, BasicType Type>
void set_primitive(Thread& thread, Handle array, int32_t index, T value) {
  const BasicType type = primitive_component_of(thread, array);
  const size_t offset = element_offset(thread, array, index);
  const uint64_t bits = widen_argument(thread, Primitive{Type, to_bits(value)}, type);
  write_value(array.get(), offset, type, bits);
}

/// The type of an array of `component` with these lengths, once all are checked.
Class& array_type(Thread& thread, Class& component, std::span<const int32_t> lengths) {
  if (lengths.empty() || lengths.size() > classfile::kMaxArrayDimensions) throw_new(thread, kIllegalArgument);
  for (const int32_t length : lengths) {
    if (length < 0) throw_new(thread, "java/lang/NegativeArraySizeException", "{}", length);
  }
  const size_t dimensions = component.name.find_first_not_of('[') + lengths.size();
  if (component.basic_type == BasicType::Void || dimensions > classfile::kMaxArrayDimensions) {
    throw_new(thread, kIllegalArgument);
  }
  Class* type = &component;
  for (size_t i = 0; i < lengths.size(); i++) type = &array_of(thread, *type);
  return *type;
}

Array* new_one_dimension(Thread& thread, Class& component, int32_t length) {
  return new_array(thread, array_type(thread, component, {&length, 1}), length);
}

Array* new_dimensions(Thread& thread, Class& component, Handle length_array) {
  Array* given = require_non_null(thread, length_array).array();
  const std::vector<int32_t> lengths(given->data<int32_t>(), given->data<int32_t>() + given->length);
  return new_multi_array(thread, array_type(thread, component, lengths), lengths);
}

template <typename T, BasicType Type>
void add_accessors(std::string_view getter, std::string_view setter) {
  add_natives("java/lang/reflect/Array",
              {native<get_primitive<T, Type>>(getter), native<set_primitive<T, Type>>(setter)});
}

}  // namespace

void add_array_natives() {
  add_natives("java/lang/reflect/Array", {
                                             native<length_of>("getLength"),
                                             native<get_boxed>("get"),
                                             native<set_boxed>("set"),
                                             native<new_one_dimension>("newArray"),
                                             native<new_dimensions>("multiNewArray"),
                                         });
  add_accessors<bool, BasicType::Boolean>("getBoolean", "setBoolean");
  add_accessors<int8_t, BasicType::Byte>("getByte", "setByte");
  add_accessors<char16_t, BasicType::Char>("getChar", "setChar");
  add_accessors<int16_t, BasicType::Short>("getShort", "setShort");
  add_accessors<int32_t, BasicType::Int>("getInt", "setInt");
  add_accessors<int64_t, BasicType::Long>("getLong", "setLong");
  add_accessors<float, BasicType::Float>("getFloat", "setFloat");
  add_accessors<double, BasicType::Double>("getDouble", "setDouble");
}

}  // namespace heddle::runtime
