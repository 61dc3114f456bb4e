#include <algorithm>
#include <cstring>

#include "runtime/classes/names.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/objects.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kArrayStore = "java/lang/ArrayStoreException";
constexpr std::string_view kOutOfBounds = "java/lang/ArrayIndexOutOfBoundsException";

/// As memmove, which may copy byte by byte, and so show a racing reader half of an element.
template <typename T>
[[gnu::optimize("no-tree-loop-distribute-patterns")]] void move_elements(T* to, const T* from, size_t count) {
  using Block [[gnu::vector_size(32), gnu::aligned(2)]] = uint16_t;
  constexpr size_t kPerBlock = sizeof(Block) / sizeof(T);
  const auto move_block = [&](size_t at) {
    const Block block = *reinterpret_cast<const Block*>(from + at);
    *reinterpret_cast<Block*>(to + at) = block;
  };
  if (to <= from || to >= from + count) {
    size_t done = 0;
    for (; done + kPerBlock <= count; done += kPerBlock) move_block(done);
    for (; done < count; done++) to[done] = from[done];
  } else {
    for (; count >= kPerBlock; count -= kPerBlock) move_block(count - kPerBlock);
    for (; count > 0; count--) to[count - 1] = from[count - 1];
  }
}

/// Returns whether all did.
bool copy_while_they_fit(Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  const Class& type = *class_of(target).component;
  for (int32_t i = 0; i < count; i++) {
    Object* element = element_at(source, from + i);
    if (element != nullptr && !is_instance(element, type)) return false;
    gc::write_ref(target, target->data<Ref>() + to + i, Ref(element));
  }
  return true;
}

void copy_checking_types(Thread& thread, Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  if (copy_while_they_fit(source, from, target, to, count)) return;
  const Class& source_type = *class_of(source).component;
  const Class& target_type = *class_of(target).component;
  throw_new(thread, kArrayStore,
            fmt::runtime(target_type.is_subtype_of(source_type)
                             ? "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the "
                               "type of the destination array, {}"
                             : "arraycopy: type mismatch: can not copy {}[] into {}[]"),
            external_name(source_type), external_name(target_type));
}

std::string_view element_name(const Class& array) {
  return array.component->is_primitive() ? array.component->name : "object array";
}

void check_types(Thread& thread, const Class& source, const Class& target) {
  if (!source.is_array() || !target.is_array()) {
    throw_new(thread, kArrayStore, "arraycopy: {} type {} is not an array",
              source.is_array() ? "destination" : "source", external_name(source.is_array() ? target : source));
  }
  if (source.component->basic_type != target.component->basic_type) {
    throw_new(thread, kArrayStore, "arraycopy: type mismatch: can not copy {}[] into {}[]", element_name(source),
              element_name(target));
  }
}

void check_ranges(Thread& thread, Array* source, int64_t from, Array* target, int64_t to, int32_t length) {
  const auto fail = [&](std::string_view which, int64_t index, Array* array) {
    throw_new(thread, kOutOfBounds, "arraycopy: {} index {} out of bounds for {}[{}]", which, index,
              element_name(class_of(array)), array->length);
  };
  if (from < 0) fail("source", from, source);
  if (to < 0) fail("destination", to, target);
  if (length < 0) throw_new(thread, kOutOfBounds, "arraycopy: length {} is negative", length);
  if (from + length > source->length) fail("last source", from + length, source);
  if (to + length > target->length) fail("last destination", to + length, target);
}

}  // namespace

void copy_elements_unchecked(Array* source, int32_t from, Array* target, int32_t to, int32_t count) {
  switch (source->shape().element_shift) {
    case 0: std::memmove(target->data<uint8_t>() + to, source->data<uint8_t>() + from, count); break;
    case 1: move_elements(target->data<uint16_t>() + to, source->data<uint16_t>() + from, count); break;
    case 2: move_elements(target->data<uint32_t>() + to, source->data<uint32_t>() + from, count); break;
    default: move_elements(target->data<uint64_t>() + to, source->data<uint64_t>() + from, count); break;
  }
  if (target->shape().kind == gc::ShapeKind::ReferenceArray) gc::after_write(target, target->data<Ref>() + to, count);
}

bool try_copy_array(Object* source, int32_t source_start, Object* target, int32_t target_start, int32_t length) {
  if (source == nullptr || target == nullptr || (source_start | target_start | length) < 0) return false;
  const Class& type = class_of(target);
  if (!type.is_array() || class_of(source).kind != type.kind) return false;
  auto* from = static_cast<Array*>(source);
  auto* to = static_cast<Array*>(target);
  if (length >
      std::min({from->length - source_start, to->length - target_start, kCopyChunkBytes >> type.element_shift}))
    return false;
  if (source->shape_word != target->shape_word && !class_of(source).is_subtype_of(type)) {
    return type.kind == gc::ShapeKind::ReferenceArray &&
           copy_while_they_fit(from, source_start, to, target_start, length);
  }
  if (length != 0) copy_elements_unchecked(from, source_start, to, target_start, length);
  return true;
}

void copy_array(Thread& thread, Handle source, int32_t source_start, Handle target, int32_t target_start,
                int32_t length) {
  if (!source || !target) throw_null_pointer(thread);
  const Class& source_class = class_of(source.get());
  const Class& target_class = class_of(target.get());
  check_types(thread, source_class, target_class);
  check_ranges(thread, source.array(), source_start, target.array(), target_start, length);

  const bool always_fits = source_class.is_subtype_of(target_class);
  const bool backwards = source.ref() == target.ref() && source_start < target_start;
  for (int32_t done = 0; done < length;) {
    if (done != 0) threading::poll(thread);
    const int32_t count = std::min(length - done, kCopyChunkBytes >> source_class.element_shift);
    const int32_t skip = backwards ? length - done - count : done;
    if (always_fits) {
      copy_elements_unchecked(source.array(), source_start + skip, target.array(), target_start + skip, count);
    } else {
      copy_checking_types(thread, source.array(), source_start + skip, target.array(), target_start + skip, count);
    }
    done += count;
  }
}

}  // namespace heddle::runtime
