// JNI's functions on arrays.

#include <algorithm>
#include <cstring>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/jni/table.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jni {
namespace {

/// Copied between two polls.
constexpr size_t kChunkBytes = size_t{16} << 10;

enum class Direction : uint8_t { FromHeap, ToHeap };

jsize length_of(Env& env, Handle array) { return require_non_null(env.thread, array).array()->length; }

void transfer(Env& env, Handle array, jsize start, jsize count, void* outside, Direction direction) {
  const unsigned shift = array->shape().element_shift;
  const size_t bytes = static_cast<size_t>(count) << shift;
  for (size_t done = 0; done < bytes; done += kChunkBytes) {
    if (done != 0) threading::poll(env.thread);
    std::byte* in_heap = array.array()->data<std::byte>() + (static_cast<size_t>(start) << shift) + done;
    std::byte* in_c = static_cast<std::byte*>(outside) + done;
    const bool to_heap = direction == Direction::ToHeap;
    std::memcpy(to_heap ? in_heap : in_c, to_heap ? in_c : in_heap, std::min(kChunkBytes, bytes - done));
  }
}

template <Direction Way>
void transfer_region(Env& env, Handle array, jsize start, jsize count, const void* outside) {
  constexpr std::string_view kOutOfBounds = "java/lang/ArrayIndexOutOfBoundsException";
  const jsize length = length_of(env, array);
  if (count < 0) throw_new(env.thread, kOutOfBounds, "Length {} is negative", count);
  if (start < 0 || start > length - count) {
    throw_new(env.thread, kOutOfBounds, "Array region {}..{} out of bounds for length {}", start,
              int64_t{start} + count, length);
  }
  transfer(env, array, start, count, const_cast<void*>(outside), Way);
}

void* get_elements(Env& env, Handle array, jboolean* is_copy) {
  const jsize length = length_of(env, array);
  void* copy = ::operator new(static_cast<size_t>(length) << array->shape().element_shift);
  transfer(env, array, 0, length, copy, Direction::FromHeap);
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  return copy;
}

void release_elements(Env& env, Handle array, void* copy, jint mode) {
  if (mode != JNI_ABORT) transfer(env, array, 0, length_of(env, array), copy, Direction::ToHeap);
  if (mode != JNI_COMMIT) ::operator delete(copy);
}

template <BasicType Type>
Array* new_primitive_array(Env& env, jsize length) {
  return new_array_of(env.thread, primitive_class(Type), length);
}

Array* new_object_array(Env& env, jsize length, Class& component, Handle initial) {
  initialise(env.thread, component.element());
  if (!initial || length < 0) return new_array_of(env.thread, component, length);
  return make_array(env.thread, component, length, [&](size_t /*index*/) {
    threading::poll(env.thread);
    return initial.get();
  });
}

void check_index(Env& env, Handle array, jsize index) {
  const jsize length = length_of(env, array);
  if (index < 0 || index >= length) throw_object(env.thread, new_index_exception(env.thread, index, length));
}

Object* get_object_element(Env& env, Handle array, jsize index) {
  check_index(env, array, index);
  return element_at(array.array(), index);
}

void set_object_element(Env& env, Handle array, jsize index, Handle value) {
  check_index(env, array, index);
  const Class& component = *class_of(array.get()).component;
  if (value && !is_instance(value.get(), component)) {
    throw_new(env.thread, "java/lang/ArrayStoreException", "type mismatch: can not store {} to {}[{}]",
              external_name(class_of(value.get())), external_name(component), index);
  }
  set_element(array, index, value.get());
}

template <BasicType Type>
void add_primitive(auto& make, auto& get, auto& release, auto& get_region, auto& set_region) {
  implement<new_primitive_array<Type>>(make);
  implement<get_elements>(get);
  implement<release_elements>(release);
  implement<transfer_region<Direction::FromHeap>>(get_region);
  implement<transfer_region<Direction::ToHeap>>(set_region);
}

}  // namespace

void add_array_functions(Table& table) {
  implement<length_of>(table.GetArrayLength);
  implement<new_object_array>(table.NewObjectArray);
  implement<get_object_element>(table.GetObjectArrayElement);
  implement<set_object_element>(table.SetObjectArrayElement);

  add_primitive<BasicType::Boolean>(table.NewBooleanArray, table.GetBooleanArrayElements,
                                    table.ReleaseBooleanArrayElements, table.GetBooleanArrayRegion,
                                    table.SetBooleanArrayRegion);
  add_primitive<BasicType::Byte>(table.NewByteArray, table.GetByteArrayElements, table.ReleaseByteArrayElements,
                                 table.GetByteArrayRegion, table.SetByteArrayRegion);
  add_primitive<BasicType::Char>(table.NewCharArray, table.GetCharArrayElements, table.ReleaseCharArrayElements,
                                 table.GetCharArrayRegion, table.SetCharArrayRegion);
  add_primitive<BasicType::Short>(table.NewShortArray, table.GetShortArrayElements, table.ReleaseShortArrayElements,
                                  table.GetShortArrayRegion, table.SetShortArrayRegion);
  add_primitive<BasicType::Int>(table.NewIntArray, table.GetIntArrayElements, table.ReleaseIntArrayElements,
                                table.GetIntArrayRegion, table.SetIntArrayRegion);
  add_primitive<BasicType::Long>(table.NewLongArray, table.GetLongArrayElements, table.ReleaseLongArrayElements,
                                 table.GetLongArrayRegion, table.SetLongArrayRegion);
  add_primitive<BasicType::Float>(table.NewFloatArray, table.GetFloatArrayElements, table.ReleaseFloatArrayElements,
                                  table.GetFloatArrayRegion, table.SetFloatArrayRegion);
  add_primitive<BasicType::Double>(table.NewDoubleArray, table.GetDoubleArrayElements, table.ReleaseDoubleArrayElements,
                                   table.GetDoubleArrayRegion, table.SetDoubleArrayRegion);
}

}  // namespace heddle::runtime::jni
