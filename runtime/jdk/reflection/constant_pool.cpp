// jdk.internal.reflect.ConstantPool, through which the library parses annotations. Its `constantPoolOop`, which every
// native takes after the receiver, is the class's mirror.

#include <initializer_list>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/members.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

using classfile::ConstantPool;
using classfile::Tag;

constinit KnownClass pool_class{"jdk/internal/reflect/ConstantPool"};
constinit KnownField<Object*> pool_holder{"jdk/internal/reflect/ConstantPool", "constantPoolOop"};

Object* pool_of(Thread& thread, Class& type) {
  if (type.file == nullptr) return nullptr;
  Object* pool = new_instance(thread, pool_class.get(thread));
  pool_holder.set(pool, type.mirror().get());
  return pool;
}

int32_t pool_size(Handle /*pool*/, Class& holder) { return holder.pool().size(); }

int8_t tag_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {});
  return static_cast<int8_t>(holder.pool().tag(index));
}

template <auto Read, Tag... Tags>
auto number_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tags...});
  return (holder.pool().*Read)(index);
}

template <auto Read, Tag Expected>
Object* text_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Expected});
  Object* text = new_string(thread, (holder.pool().*Read)(index));
  return Expected == Tag::String ? intern(text) : text;
}

template <bool Load>
Class* class_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tag::Class});
  if (!Load && holder.loader->find(holder.pool().class_name(index)) == nullptr) return nullptr;
  return &resolve_class(thread, holder, static_cast<uint16_t>(index));
}

template <bool Load>
Object* method_at(Thread& thread, Handle pool, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tag::Methodref, Tag::InterfaceMethodref});
  const classfile::MemberRef member = holder.pool().member_ref(index);
  Class* type = class_at<Load>(thread, pool, holder, member.class_index);
  if (type == nullptr) return nullptr;
  Method* method = find_method(*type, member.name, member.descriptor);
  if (method == nullptr) throw_new(thread, "java/lang/RuntimeException", "Unable to look up method in target class");
  return reflect_method(thread, *method);
}

template <bool Load>
Object* field_at(Thread& thread, Handle pool, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tag::Fieldref});
  const classfile::MemberRef member = holder.pool().member_ref(index);
  Class* type = class_at<Load>(thread, pool, holder, member.class_index);
  if (type == nullptr) return nullptr;
  Field* field = find_field(*type, member.name, member.descriptor);
  if (field == nullptr) throw_new(thread, "java/lang/RuntimeException", "Unable to look up field in target class");
  return reflect_field(thread, *field);
}

Array* strings(Thread& thread, std::initializer_list<std::string_view> texts) {
  return make_array(thread, string_class.get(thread), texts.size(),
                    [&](size_t i) { return new_string(thread, texts.begin()[i]); });
}

Array* member_info_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref});
  const classfile::MemberRef member = holder.pool().member_ref(index);
  return strings(thread, {holder.pool().class_name(member.class_index), member.name, member.descriptor});
}

Array* name_and_type_at(Thread& thread, Handle /*pool*/, Class& holder, int32_t index) {
  check_constant(thread, holder, index, {Tag::NameAndType});
  const classfile::NameAndType member = holder.pool().name_and_type(index);
  return strings(thread, {member.name, member.descriptor});
}

}  // namespace

void add_constant_pool_natives() {
  add_natives("java/lang/Class", {native<pool_of>("getConstantPool")});
  add_natives("jdk/internal/reflect/ConstantPool",
              {
                  native<pool_size>("getSize0"),
                  native<tag_at>("getTagAt0"),
                  native<class_at<true>>("getClassAt0"),
                  native<class_at<false>>("getClassAtIfLoaded0"),
                  native<method_at<true>>("getMethodAt0"),
                  native<method_at<false>>("getMethodAtIfLoaded0"),
                  native<field_at<true>>("getFieldAt0"),
                  native<field_at<false>>("getFieldAtIfLoaded0"),
                  native<member_info_at>("getMemberRefInfoAt0"),
                  native<name_and_type_at>("getNameAndTypeRefInfoAt0"),
                  native<number_at<&ConstantPool::first_u2, Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref>>(
                      "getClassRefIndexAt0"),
                  native<number_at<&ConstantPool::second_u2, Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref,
                                   Tag::InvokeDynamic>>("getNameAndTypeRefIndexAt0"),
                  native<number_at<&ConstantPool::integer, Tag::Integer>>("getIntAt0"),
                  native<number_at<&ConstantPool::long_value, Tag::Long>>("getLongAt0"),
                  native<number_at<&ConstantPool::float_value, Tag::Float>>("getFloatAt0"),
                  native<number_at<&ConstantPool::double_value, Tag::Double>>("getDoubleAt0"),
                  native<text_at<&ConstantPool::string, Tag::String>>("getStringAt0"),
                  native<text_at<&ConstantPool::utf8, Tag::Utf8>>("getUTF8At0"),
              });
}

}  // namespace heddle::runtime
