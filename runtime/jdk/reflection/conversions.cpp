#include "runtime/jdk/reflection/conversions.hpp"

#include <algorithm>

#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"

namespace heddle::runtime {

Array* attribute_bytes(Thread& thread, classfile::Attributes attributes, classfile::AttributeKind kind) {
  const classfile::Attribute* attribute = classfile::find_attribute(attributes, kind);
  return attribute == nullptr ? nullptr : new_byte_array(thread, attribute->bytes);
}

Object* generic_signature(Thread& thread, const Class& holder, classfile::Attributes attributes) {
  const auto signature = classfile::signature(holder.pool(), attributes);
  return signature ? new_string(thread, *signature) : nullptr;
}

void check_constant(Thread& thread, const Class& holder, int32_t index, std::initializer_list<classfile::Tag> tags) {
  if (index < 0 || index >= holder.pool().size()) {
    throw_new(thread, "java/lang/IllegalArgumentException", "Constant pool index out of bounds");
  }
  if (tags.size() != 0 && std::ranges::find(tags, holder.pool().tag(index)) == tags.end()) {
    throw_new(thread, "java/lang/IllegalArgumentException", "Wrong type at constant pool index");
  }
}

uint64_t widen_argument(Thread& thread, std::optional<Primitive> value, BasicType type) {
  const std::optional<uint64_t> bits = value ? widen(*value, type) : std::nullopt;
  if (!bits) throw_new(thread, "java/lang/IllegalArgumentException", "argument type mismatch");
  return *bits;
}

Array* mirror_array(Thread& thread, std::span<Class* const> classes) {
  return make_array(thread, class_class.get(thread), classes.size(),
                    [&](size_t i) { return classes[i]->mirror().get(); });
}

}  // namespace heddle::runtime
