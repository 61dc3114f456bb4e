#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/classfile/bytes.hpp"

namespace heddle::classfile {

enum class Tag : uint8_t {
  Unusable = 0,  ///< Index 0, the index after a long or a double, and any index past the end.
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Fieldref = 9,
  Methodref = 10,
  InterfaceMethodref = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

enum class ReferenceKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct MemberRef {
  uint16_t class_index;
  std::string_view name;
  std::string_view descriptor;
};

struct MethodHandleRef {
  ReferenceKind kind;
  uint16_t member_index;
};

struct DynamicRef {
  uint16_t bootstrap_index;  ///< Into `bootstrap_methods`, not into the pool.
  std::string_view name;
  std::string_view descriptor;
};

/// An index over the constants, which stay in the class file's bytes. Text is modified UTF-8, not NUL-terminated.
/// `tag` takes any index. Every other accessor requires an entry of the matching tag, and does not check.
class ConstantPool {
 public:
  ConstantPool() = default;
  /// `offsets[i]` is the distance from `base` to the byte after entry i's tag.
  ConstantPool(const uint8_t* base, std::span<const Tag> tags, const uint32_t* offsets)
      : base_(base), tags_(tags), offsets_(offsets) {}

  /// One more than the highest index.
  uint16_t size() const { return static_cast<uint16_t>(tags_.size()); }
  Tag tag(size_t i) const { return i < tags_.size() ? tags_[i] : Tag::Unusable; }

  std::string_view utf8(size_t i) const { return {reinterpret_cast<const char*>(entry(i) + 2), first_u2(i)}; }
  std::string_view class_name(size_t i) const { return utf8(first_u2(i)); }
  std::string_view string(size_t i) const { return utf8(first_u2(i)); }
  /// The method descriptor.
  std::string_view method_type(size_t i) const { return utf8(first_u2(i)); }
  std::string_view module_name(size_t i) const { return utf8(first_u2(i)); }
  std::string_view package_name(size_t i) const { return utf8(first_u2(i)); }

  int32_t integer(size_t i) const { return load_s4(entry(i)); }
  float float_value(size_t i) const { return std::bit_cast<float>(load_u4(entry(i))); }
  int64_t long_value(size_t i) const { return static_cast<int64_t>(load_u8(entry(i))); }
  double double_value(size_t i) const { return std::bit_cast<double>(load_u8(entry(i))); }

  NameAndType name_and_type(size_t i) const { return {utf8(first_u2(i)), utf8(second_u2(i))}; }

  /// For `Fieldref`, `Methodref` and `InterfaceMethodref`.
  MemberRef member_ref(size_t i) const {
    const NameAndType member = name_and_type(second_u2(i));
    return {first_u2(i), member.name, member.descriptor};
  }

  MethodHandleRef method_handle(size_t i) const { return {ReferenceKind{*entry(i)}, load_u2(entry(i) + 1)}; }

  /// For `Dynamic` and `InvokeDynamic`.
  DynamicRef dynamic(size_t i) const {
    const NameAndType site = name_and_type(second_u2(i));
    return {first_u2(i), site.name, site.descriptor};
  }

  /// The raw fields of an entry that is made of indices.
  uint16_t first_u2(size_t i) const { return load_u2(entry(i)); }
  uint16_t second_u2(size_t i) const { return load_u2(entry(i) + 2); }

  /// The field descriptor of the value that `ldc` pushes for entry i, or empty if it cannot be loaded.
  std::string_view loadable_descriptor(size_t i) const {
    switch (tag(i)) {
      case Tag::Integer: return "I";
      case Tag::Float: return "F";
      case Tag::Long: return "J";
      case Tag::Double: return "D";
      case Tag::Class: return "Ljava/lang/Class;";
      case Tag::String: return "Ljava/lang/String;";
      case Tag::MethodHandle: return "Ljava/lang/invoke/MethodHandle;";
      case Tag::MethodType: return "Ljava/lang/invoke/MethodType;";
      case Tag::Dynamic: return dynamic(i).descriptor;
      default: return {};
    }
  }

 private:
  const uint8_t* entry(size_t i) const { return base_ + offsets_[i]; }

  const uint8_t* base_ = nullptr;
  std::span<const Tag> tags_;
  const uint32_t* offsets_ = nullptr;
};

}  // namespace heddle::classfile
