#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace heddle::gc {

class RootGroup;
struct Object;

inline constexpr unsigned kRefShift = 3;
inline constexpr size_t kObjectAlignment = size_t{1} << kRefShift;

/// An object of this size or more never moves, under any collector.
inline constexpr size_t kLargeObjectSize = size_t{32} << 10;

/// Rounds `size` up to a multiple of `alignment`, a power of two.
constexpr size_t align_up(size_t size, size_t alignment = kObjectAlignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

/// A compressed reference: an object's address divided by 8, or 0 for null. Every root and field is one.
class Ref {
 public:
  constexpr Ref() = default;
  explicit Ref(const Object* object) : bits_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(object) >> kRefShift)) {}

  static constexpr Ref from_bits(uint32_t bits) {
    Ref ref;
    ref.bits_ = bits;
    return ref;
  }

  Object* get() const { return reinterpret_cast<Object*>(uintptr_t{bits_} << kRefShift); }
  Object* operator->() const { return get(); }
  constexpr uint32_t bits() const { return bits_; }
  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr bool operator==(const Ref&) const = default;

 private:
  uint32_t bits_ = 0;
};

/// The references to a range of addresses. One unsigned comparison tests for it, and rejects null.
class RefRange {
 public:
  RefRange(const std::byte* begin, const std::byte* end)
      : first_(Ref(reinterpret_cast<const Object*>(begin)).bits()),
        extent_(static_cast<uint32_t>((end - begin) >> kRefShift)) {}

  bool contains(Ref ref) const { return index_of(ref) < extent_; }
  /// The distance from the start of the range, in units of `kObjectAlignment`.
  uint32_t index_of(Ref ref) const { return ref.bits() - first_; }

 private:
  uint32_t first_;
  uint32_t extent_;
};

enum class ShapeKind : uint8_t {
  Instance,
  Extended,  ///< An instance followed by an `Extension`.
  ReferenceArray,
  PrimitiveArray,
  // Instances of java.lang.ref.Reference, strongest first.
  Soft,
  Weak,
  Final,
  Phantom,
};

/// All that the heap knows of a class. It must lie below `kShapeAddressLimit` and outlive its reachable instances.
struct Shape {
  ShapeKind kind = ShapeKind::Instance;
  /// For arrays, log2 of an element's size.
  uint8_t element_shift = 0;
  /// For all but arrays, the size with the header: a multiple of `kObjectAlignment`.
  uint32_t instance_size = 0;
  /// Byte offsets of the reference fields. Those of a Reference omit `referent` and include `discovered` and `next`.
  std::span<const uint32_t> reference_offsets;
  /// The roots that an instance keeps alive, or null if the shape is permanent.
  RootGroup* owner = nullptr;

  bool is_array() const { return kind == ShapeKind::ReferenceArray || kind == ShapeKind::PrimitiveArray; }
  bool is_reference() const { return kind >= ShapeKind::Soft; }
  /// The value of `Object::shape_word` in an instance.
  uint32_t word() const { return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(this)); }
};

/// The header of every object. The lock word and the hash are the host's, and move with the object.
struct Object {
  static constexpr size_t kHeaderSize = 12;

  uint32_t shape_word;
  uint32_t lock_word;
  uint32_t identity_hash;

  Shape& shape() const { return *reinterpret_cast<Shape*>(uintptr_t{shape_word}); }

  /// The field `offset` bytes from the start of the object.
  template <typename T>
  T& field(size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(this) + offset);
  }
};

struct Array : Object {
  static constexpr size_t kLengthOffset = 12;
  static constexpr size_t kDataOffset = 16;

  int32_t length;

  template <typename T>
  T* data() {
    return &field<T>(kDataOffset);
  }
};

/// The tail of an Extended object, at offset `instance_size`: these two words, the references, then raw bytes.
struct Extension {
  uint32_t total_size;
  uint32_t reference_count;

  std::span<Ref> references() { return {reinterpret_cast<Ref*>(this + 1), reference_count}; }
};

static_assert(sizeof(Ref) == 4 && sizeof(Object) == Object::kHeaderSize && sizeof(Array) == Array::kDataOffset);

inline Extension& extension_of(Object* object) { return object->field<Extension>(object->shape().instance_size); }

/// The size of an array with `length` elements, which must not be negative.
inline size_t array_size(const Shape& shape, int32_t length) {
  return align_up(Array::kDataOffset + (static_cast<size_t>(length) << shape.element_shift));
}

/// The size of an Extended object whose tail holds `reference_count` references and then `raw_bytes`.
inline size_t extended_size(const Shape& shape, size_t reference_count, size_t raw_bytes) {
  return align_up(shape.instance_size + sizeof(Extension) + reference_count * sizeof(Ref) + raw_bytes);
}

/// For a collector that has overwritten the object's shape word.
inline size_t size_of(Object* object, const Shape& shape) {
  if (shape.kind == ShapeKind::Instance) [[likely]] {
    return shape.instance_size;
  }
  if (shape.is_array()) return array_size(shape, static_cast<Array*>(object)->length);
  if (shape.kind == ShapeKind::Extended) return object->field<Extension>(shape.instance_size).total_size;
  return shape.instance_size;
}

inline size_t size_of(Object* object) { return size_of(object, object->shape()); }

/// Makes an object of `bytes` of zeroed memory. `length` is an array's length or an Extended object's reference count.
inline Object* initialize_object(void* memory, const Shape& shape, size_t bytes, int32_t length) {
  auto* object = static_cast<Object*>(memory);
  object->shape_word = shape.word();
  if (shape.is_array()) {
    static_cast<Array*>(object)->length = length;
  } else if (shape.kind == ShapeKind::Extended) {
    extension_of(object) = {static_cast<uint32_t>(bytes), static_cast<uint32_t>(length)};
  }
  return object;
}

/// The elements of an array of references, or the references in an Extended object's tail. Otherwise empty.
[[gnu::always_inline]] inline std::span<Ref> tail_slots(Object* object, const Shape& shape) {
  if (shape.kind == ShapeKind::ReferenceArray) {
    auto* array = static_cast<Array*>(object);
    return {array->data<Ref>(), static_cast<size_t>(array->length)};
  }
  return shape.kind == ShapeKind::Extended ? extension_of(object).references() : std::span<Ref>();
}

/// Calls `visit(Ref&)` on every reference field or element of `object` except a Reference's `referent`.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_slot(Object* object, Visit&& visit) {
  const Shape& shape = object->shape();
  for (const uint32_t offset : shape.reference_offsets) visit(object->field<Ref>(offset));
  for (Ref& slot : tail_slots(object, shape)) visit(slot);
}

}  // namespace heddle::gc
