#pragma once

// The model of a class file. It is trivially destructible, and points only into the file's bytes and one arena.

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>

#include "runtime/classfile/access_flags.hpp"
#include "runtime/classfile/bytes.hpp"
#include "runtime/classfile/constant_pool.hpp"
#include "runtime/classfile/errors.hpp"

namespace heddle::classfile {

/// The major version that a Java release writes: 61 for 17.
constexpr uint16_t major_version_of(int release) { return static_cast<uint16_t>(release + 44); }

inline constexpr uint16_t kOldestMajorVersion = major_version_of(1);
inline constexpr uint16_t kNewestMajorVersion = major_version_of(25);

/// An attribute is `Unknown` if its name is, or if it means nothing in its place or in the file's version.
enum class AttributeKind : uint8_t {
  Unknown,
  Code,
  LineNumberTable,
  LocalVariableTable,
  LocalVariableTypeTable,
  StackMapTable,
  Exceptions,
  Signature,
  ConstantValue,
  SourceFile,
  InnerClasses,
  EnclosingMethod,
  Synthetic,
  Deprecated,
  SourceDebugExtension,
  RuntimeVisibleAnnotations,
  RuntimeInvisibleAnnotations,
  RuntimeVisibleParameterAnnotations,
  RuntimeInvisibleParameterAnnotations,
  RuntimeVisibleTypeAnnotations,
  RuntimeInvisibleTypeAnnotations,
  AnnotationDefault,
  BootstrapMethods,
  MethodParameters,
  Module,
  ModulePackages,
  ModuleMainClass,
  NestHost,
  NestMembers,
  Record,
  PermittedSubclasses,
};

struct Attribute {
  AttributeKind kind;
  uint16_t name_index;
  Bytes bytes;  ///< What follows the name and the length.
};

using Attributes = std::span<const Attribute>;

/// The first attribute of that kind, or null.
inline const Attribute* find_attribute(Attributes attributes, AttributeKind kind) {
  for (const Attribute& attribute : attributes) {
    if (attribute.kind == kind) return &attribute;
  }
  return nullptr;
}

struct ExceptionHandler {
  uint16_t start_bci;
  uint16_t end_bci;  ///< Exclusive.
  uint16_t handler_bci;
  uint16_t catch_type;  ///< A `Class` constant, or 0 to catch everything.

  bool covers(uint32_t bci) const { return start_bci <= bci && bci < end_bci; }
};

struct Code {
  uint16_t max_stack;
  uint16_t max_locals;
  Bytes bytecode;
  std::span<const ExceptionHandler> handlers;
  Attributes attributes;
};

/// A field or a method.
struct Member {
  uint16_t access;
  uint16_t name_index;
  uint16_t descriptor_index;
  std::string_view name;
  std::string_view descriptor;
  Attributes attributes;
  const Code* code;  ///< Null for fields and for native and abstract methods.

  bool is_static() const { return (access & kAccStatic) != 0; }
};

/// Flags are as HotSpot understands them: an old interface is made abstract, and `<clinit>` is only static.
struct ClassFile {
  Bytes bytes;
  uint16_t minor_version;
  uint16_t major_version;
  ConstantPool pool;
  uint16_t access;
  uint16_t this_class;
  uint16_t super_class;  ///< 0 for `java/lang/Object` and modules.
  std::string_view name;
  std::string_view super_name;           ///< Empty if there is no superclass.
  std::span<const uint16_t> interfaces;  ///< `Class` constants.
  std::span<const Member> fields;
  std::span<const Member> methods;
  Attributes attributes;

  bool is_interface() const { return (access & kAccInterface) != 0; }
};

struct ReadOptions {
  /// For the JDK's own classes: checks little more than truncation and the version.
  bool trusted = false;
  uint16_t max_major_version = kNewestMajorVersion;
  /// Accepts files of exactly `max_major_version` that use preview features.
  bool enable_preview = false;
  /// Accepts `module-info.class`, which otherwise throws `NotAClass`.
  bool allow_module = false;
  /// Names the class in errors until its own name has been read. It is not compared with that name.
  std::string_view expected_name = "<Unknown>";
};

/// Reads and checks a class file (JVMS 4.8). `bytes` and `arena` must outlive the result. Nothing is given back to the
/// arena, even on failure. Throws `FormatError` or one of its subclasses.
const ClassFile& read_class(Bytes bytes, std::pmr::memory_resource& arena, const ReadOptions& options = {});

}  // namespace heddle::classfile
