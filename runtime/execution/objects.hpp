#pragma once

// Allocation and the operations that every object has. What allocates throws OutOfMemoryError when the heap is full.

#include <cstdint>
#include <span>

#include "gc/heap.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// `length` is as `gc::initialize_object` takes it.
Object* allocate(Thread& thread, const gc::Shape& shape, size_t bytes, int32_t length,
                 gc::UseReserve use_reserve = gc::UseReserve::No);

/// Allocates an instance of a class that is already initialised, and runs no constructor.
inline Object* allocate_instance(Thread& thread, const Class& type) {
  return allocate(thread, type, type.instance_size, 0);
}

/// Initialises `type` and allocates an instance. Throws InstantiationException if it can have none.
Object* new_instance(Thread& thread, Class& type);

/// Throws NegativeArraySizeException if `length` is negative.
Array* new_array(Thread& thread, const Class& array_class, int32_t length);
Array* new_array_of(Thread& thread, Class& component, int32_t length);
Array* new_multi_array(Thread& thread, const Class& array_class, std::span<const int32_t> lengths);
/// `bytes` must not be in the heap.
Array* new_byte_array(Thread& thread, std::span<const uint8_t> bytes);

/// A shallow copy of an object that is not an array.
Object* copy_instance(Thread& thread, Handle original);

/// As `Object.clone`.
Object* clone_object(Thread& thread, Handle original);

/// Hands an instance of a class with a finalizer to the library's finalizer thread.
void register_finalizer(Thread& thread, Handle object);

/// As `System.arraycopy`, polling between chunks.
void copy_array(Thread& thread, Handle source, int32_t source_start, Handle target, int32_t target_start,
                int32_t length);

/// The same, unless it would throw, check elements or poll: then it returns false. Does not collect.
bool try_copy_array(Object* source, int32_t source_start, Object* target, int32_t target_start, int32_t length);

/// Copied between polls: about a microsecond's worth.
inline constexpr int32_t kCopyChunkBytes = 16 << 10;

/// For a chunk whose types and ranges have been checked. Does not collect.
void copy_elements_unchecked(Array* source, int32_t from, Array* target, int32_t to, int32_t count);

/// Does not collect.
int32_t identity_hash(Thread& thread, Object* object);

inline Object* element_at(Array* array, int32_t index) { return array->data<Ref>()[index].get(); }

/// Checks neither the index nor the type. It takes a handle so that `value` may be an expression that collects.
inline void set_element(Handle array, int32_t index, Object* value) {
  gc::write_ref(array.get(), array.array()->data<Ref>() + index, Ref(value));
}

/// Makes an array of `component` whose element i is `make(i)`, which may collect.
template <typename Make>
Array* make_array(Thread& thread, Class& component, size_t length, Make&& make) {
  const Local array(thread, new_array_of(thread, component, static_cast<int32_t>(length)));
  for (size_t i = 0; i < length; i++) set_element(array, static_cast<int32_t>(i), make(i));
  return array.array();
}

}  // namespace heddle::runtime
