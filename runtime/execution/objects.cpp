#include "runtime/execution/objects.hpp"

#include <atomic>
#include <cstring>
#include <limits>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/heap_exhaustion.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/vm_state.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr int32_t kMaxArrayLength = std::numeric_limits<int32_t>::max() - 2;

constinit KnownClass cloneable_class{"java/lang/Cloneable"};
constinit KnownMethod finalizer_register{"java/lang/ref/Finalizer", "register"};

void check_length(Thread& thread, int32_t length) {
  if (length < 0) throw_new(thread, "java/lang/NegativeArraySizeException", "{}", length);
}

/// A sequence of well-mixed values that is the same in every run.
uint32_t next_hash() {
  HEDDLE_SAVED static std::atomic<uint64_t> state = 0;
  uint64_t bits = state.fetch_add(0x9e3779b97f4a7c15, std::memory_order_relaxed) + 1;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93;
  return std::max(1U, static_cast<uint32_t>(bits >> 33));
}

[[noreturn]] void refuse_allocation(Thread& thread, std::string_view message, gc::UseReserve use_reserve) {
  if (on_heap_exhaustion != nullptr) on_heap_exhaustion(message);
  if (use_reserve == gc::UseReserve::Yes) throw_spare_out_of_memory(thread);
  throw_out_of_memory(thread, message);
}

}  // namespace

Object* allocate(Thread& thread, const gc::Shape& shape, size_t bytes, int32_t length, gc::UseReserve use_reserve) {
  if (void* memory = vm.heap->try_allocate(thread.worker().index(), bytes)) {
    return gc::initialize_object(memory, shape, bytes, length);
  }
  Object* object = vm.heap->allocate(thread, shape, bytes, length, use_reserve);
  if (object != nullptr) return object;
  refuse_allocation(thread, "Java heap space", use_reserve);
}

Object* new_plain_object(Mutator& self) {
  auto& thread = static_cast<Thread&>(self);
  return allocate_instance(thread, object_class.get(thread));
}

Object* new_instance(Thread& thread, Class& type) {
  if (type.is_abstract()) throw_new(thread, "java/lang/InstantiationException", "{}", external_name(type));
  if (type.kind == gc::ShapeKind::Extended) {
    throw_new(thread, "java/lang/IllegalAccessException", "{}", external_name(type));
  }
  initialise(thread, type);
  return allocate_instance(thread, type);
}

Array* new_array(Thread& thread, const Class& array_class, int32_t length) {
  check_length(thread, length);
  if (length > kMaxArrayLength) refuse_allocation(thread, "Requested array size exceeds VM limit", gc::UseReserve::No);
  return static_cast<Array*>(allocate(thread, array_class, gc::array_size(array_class, length), length));
}

Array* new_array_of(Thread& thread, Class& component, int32_t length) {
  return new_array(thread, array_of(thread, component), length);
}

Array* new_multi_array(Thread& thread, const Class& array_class, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) check_length(thread, length);
  const Local array(thread, new_array(thread, array_class, lengths.front()));
  for (int32_t i = 0; lengths.size() > 1 && i < lengths.front(); i++) {
    threading::poll(thread);
    set_element(array, i, new_multi_array(thread, *array_class.component, lengths.subspan(1)));
  }
  return array.array();
}

Array* new_byte_array(Thread& thread, std::span<const uint8_t> bytes) {
  Array* array = new_array_of(thread, primitive_class(BasicType::Byte), static_cast<int32_t>(bytes.size()));
  std::copy(bytes.begin(), bytes.end(), array->data<uint8_t>());
  return array;
}

Object* copy_instance(Thread& thread, Handle original) {
  const Class& type = class_of(original.get());
  Object* copy = allocate_instance(thread, type);
  std::memcpy(&copy->field<std::byte>(Object::kHeaderSize), &original->field<std::byte>(Object::kHeaderSize),
              type.instance_size - Object::kHeaderSize);
  for (const uint32_t offset : type.reference_offsets) gc::after_write(copy, &copy->field<Ref>(offset));
  return copy;
}

Object* clone_object(Thread& thread, Handle original) {
  const Class& type = class_of(original.get());
  if (type.is_array()) {
    const Local copy(thread, new_array(thread, type, original.array()->length));
    copy_array(thread, original, 0, copy, 0, copy.array()->length);
    return copy.get();
  }
  if (!cloneable_class.is_instance(original.get()) || type.is_reference()) {
    throw_new(thread, "java/lang/CloneNotSupportedException", "{}", external_name(type));
  }
  const Local copy(thread, copy_instance(thread, original));
  if (type.has_finalizer) register_finalizer(thread, copy);
  return copy.get();
}

void register_finalizer(Thread& thread, Handle object) { finalizer_register.call(thread, object); }

int32_t identity_hash(Thread& /*thread*/, Object* object) {
  const std::atomic_ref word(object->identity_hash);
  uint32_t hash = word.load(std::memory_order_relaxed);
  if (hash == 0) {
    const uint32_t fresh = watcher != nullptr ? watcher->next_hash() : next_hash();
    if (word.compare_exchange_strong(hash, fresh)) hash = fresh;
  }
  return static_cast<int32_t>(hash);
}

}  // namespace heddle::runtime
