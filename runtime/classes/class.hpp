#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "gc/object.hpp"
#include "runtime/classes/mutator.hpp"
#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/descriptor.hpp"

namespace heddle::classfile {
class ReferenceMaps;
}

namespace heddle::runtime {

using classfile::BasicType;

/// The type that a descriptor starts with. The VM treats an array as `Object`, and so never uses `BasicType::Array`.
constexpr BasicType value_type(std::string_view descriptor) {
  return descriptor.front() == '[' ? BasicType::Object : classfile::basic_type(descriptor);
}

struct Class;
class Loader;
struct MethodHistory;
struct Package;
class Thread;
class Unit;

/// One local variable or operand. A long or a double takes two, and a reference is a `Ref`.
using Slot = uint32_t;

/// A method written in C++. The result is the value's slots, zero- or sign-extended as Java does.
using NativeEntry = uint64_t (*)(Thread& thread, Slot* arguments);

/// A `NativeEntry` as its distance from a fixed point of the VM's library, which is the same in every process.
class PortableEntry {
 public:
  PortableEntry() = default;
  explicit PortableEntry(NativeEntry entry) : distance_(reinterpret_cast<intptr_t>(entry) - origin()) {}

  operator NativeEntry() const {  // NOLINT(google-explicit-constructor)
    return distance_ == 0 ? nullptr : reinterpret_cast<NativeEntry>(origin() + distance_);
  }

 private:
  static intptr_t origin() { return reinterpret_cast<intptr_t>(&fatal); }

  intptr_t distance_ = 0;
};

/// What a field and a method share.
struct Member {
  Class* holder = nullptr;
  std::string_view name;
  std::string_view descriptor;
  /// Null for a field that the VM injected.
  const classfile::Member* declaration = nullptr;
  uint16_t access = 0;

  bool is_public() const { return (access & classfile::kAccPublic) != 0; }
  bool is_protected() const { return (access & classfile::kAccProtected) != 0; }
  bool is_private() const { return (access & classfile::kAccPrivate) != 0; }
  bool is_static() const { return (access & classfile::kAccStatic) != 0; }
  bool is_final() const { return (access & classfile::kAccFinal) != 0; }
};

struct Field : Member {
  /// From the start of an instance, or of the holder's mirror for a static field.
  uint32_t offset = 0;

  BasicType type() const { return value_type(descriptor); }
  bool is_volatile() const { return (access & classfile::kAccVolatile) != 0; }
  bool is_injected() const { return declaration == nullptr; }
  /// Whether not even reflection may write it.
  bool is_trusted_final() const;
};

/// The signature-polymorphic methods that the VM carries out itself, by passing the call on to another method.
enum class Trampoline : uint8_t { None, InvokeBasic, LinkToStatic, LinkToSpecial, LinkToVirtual, LinkToInterface };

/// What compiled code calls for a method that is not compiled. Set before any class is loaded.
inline constinit const void* interpreter_entry = nullptr;

struct Method : Member {
  static constexpr uint16_t kNoVtableIndex = 0xffff;

  /// Slots of the arguments, the receiver included.
  uint16_t argument_slots = 0;
  uint16_t max_locals = 0;
  /// Set for every method of a class that can be overridden, once the class is linked.
  uint16_t vtable_index = kNoVtableIndex;
  /// Bytes from a frame's header to the end of its operand stack. Valid once `entry` is set.
  uint32_t frame_extent = 0;
  /// The compressed address of the first cell to execute, or 0 until the first call.
  std::atomic<uint32_t> entry = 0;
  /// Of the name and descriptor.
  uint32_t hash = 0;
  BasicType result = BasicType::Void;
  Trampoline trampoline = Trampoline::None;
  /// `native` neither throws, allocates nor blocks, so a call needs no frame.
  bool is_leaf = false;
  /// Left out of stack traces.
  bool is_hidden = false;
  bool is_caller_sensitive = false;
  /// A bit for each of the first eight arguments, the receiver included, that takes two slots.
  uint8_t wide_arguments = 0;
  /// Whether `compiled_entry` is the method's own code.
  std::atomic<bool> is_compiled = false;
  /// Set when a class that overrides the method is linked, and when code comes to rely on there being none.
  std::atomic<bool> is_overridden = false;
  std::atomic<bool> has_dependent_code = false;
  /// In the interpreter. They race, and may lose counts.
  uint32_t calls = 0;
  uint32_t back_edges = 0;
  std::atomic<const void*> compiled_entry = interpreter_entry;
  /// The compiler's own notes, made when the method first gets hot.
  std::atomic<MethodHistory*> history = nullptr;
  /// The VM's own implementation, which wins over bytecode and over JNI.
  PortableEntry native;
  /// What JNI keeps of a native method once it is bound.
  std::atomic<void*> jni_binding = nullptr;
  /// Built by the first collection that finds the method on a stack.
  const classfile::ReferenceMaps* reference_maps = nullptr;

  bool is_native() const { return (access & classfile::kAccNative) != 0; }
  bool is_abstract() const { return (access & classfile::kAccAbstract) != 0; }
  bool is_synchronized() const { return (access & classfile::kAccSynchronized) != 0; }
  bool is_constructor() const { return name == "<init>"; }
  /// Whether a call runs bytecode.
  bool is_interpreted() const { return native == nullptr && declaration->code != nullptr; }
  const classfile::Code& code() const { return *declaration->code; }
  /// The place among the holder's methods, which is the class file's.
  size_t index() const;
};

/// A superinterface, with the methods that a class selects for that interface's methods.
struct InterfaceEntry {
  Class* interface = nullptr;
  /// Compressed, by `Method::index`, and 0 until first selected. Null in an interface or before linking.
  std::atomic<uint32_t>* selected = nullptr;
};

enum class ClassState : uint8_t { Loaded, Linked, Initialising, Initialised, Erroneous };

/// A class, an interface, an array type or a primitive type.
struct Class : gc::Shape {
  static constexpr unsigned kDisplaySize = 8;

  /// Compressed addresses of the superclasses by depth, this class included, for a subtype test in one load.
  std::array<uint32_t, kDisplaySize> display{};
  /// Where this class stands in a subclass's display, or kDisplaySize if it is an interface, an array or too deep.
  uint8_t display_index = kDisplaySize;
  std::atomic<ClassState> state = ClassState::Loaded;
  /// The type itself for a primitive, otherwise `Object`.
  BasicType basic_type = BasicType::Object;
  bool is_hidden = false;
  bool has_finalizer = false;
  /// The class file's flags; an array has its element's visibility.
  uint16_t access = 0;
  std::span<Method*> vtable;
  /// Every superinterface, direct or not.
  std::span<InterfaceEntry> all_interfaces;

  /// In internal form: "java/lang/String", "[I", "int". A hidden class's ends in "+0x" and a serial number.
  std::string_view name;
  /// Null for arrays and primitives.
  const classfile::ClassFile* file = nullptr;
  Loader* loader = nullptr;
  Unit* unit = nullptr;
  /// An array has its element's, and a primitive java.lang.
  Package* package = nullptr;
  /// Object for an interface or an array; null for Object and primitives.
  Class* super = nullptr;
  std::span<Class*> interfaces;
  /// In the class file's order, then the injected ones.
  std::span<Field> fields;
  std::span<Method> methods;
  Class* component = nullptr;
  std::atomic<Class*> array_class = nullptr;
  std::atomic<Class*> nest_host = nullptr;

  /// Where the instance fields end, before padding.
  uint32_t fields_end = 0;
  uint32_t static_reference_count = 0;
  uint32_t static_raw_bytes = 0;
  /// What each constant-pool entry resolved to, compressed, or 0.
  std::atomic<uint32_t>* resolved = nullptr;
  /// The root that holds the java.lang.Class.
  Ref* mirror_root = nullptr;
  /// Runs the initialiser while the state is `Initialising`.
  std::atomic<Mutator*> initialiser = nullptr;
  /// Holds what the initialiser threw, once the state is `Erroneous`.
  Ref* initialisation_error = nullptr;

  Handle mirror() const { return Handle(mirror_root); }
  bool is_interface() const { return (access & classfile::kAccInterface) != 0; }
  bool is_abstract() const { return (access & classfile::kAccAbstract) != 0; }
  bool is_final() const { return (access & classfile::kAccFinal) != 0; }
  bool is_public() const { return (access & classfile::kAccPublic) != 0; }
  bool is_primitive() const { return basic_type != BasicType::Object; }
  bool is_record() const;
  bool is_initialised() const { return state.load(std::memory_order_acquire) == ClassState::Initialised; }
  const classfile::ConstantPool& pool() const { return file->pool; }

  /// The innermost component of an array, or the class itself.
  Class& element();
  const Class& element() const { return component != nullptr ? component->element() : *this; }

  bool is_subtype_of(const Class& other) const {
    if (other.display_index < kDisplaySize) return display[other.display_index] == other.word();
    return this == &other || is_secondary_subtype_of(other);
  }

  /// These look in this class alone, and return null if there is no such member.
  Field* declared_field(std::string_view name, std::string_view descriptor) const;
  Field* declared_field(std::string_view name) const;
  Method* declared_method(std::string_view name, std::string_view descriptor) const;

 private:
  bool is_secondary_subtype_of(const Class& other) const;
};

inline size_t Method::index() const { return static_cast<size_t>(this - holder->methods.data()); }

inline Class& class_of(const Object* object) { return static_cast<Class&>(object->shape()); }

/// False for null.
inline bool is_instance(const Object* object, const Class& type) {
  return object != nullptr && class_of(object).is_subtype_of(type);
}

/// What `Method::wide_arguments` holds.
uint8_t wide_arguments_of(std::string_view descriptor, bool is_static);

/// What `Method::hash` holds.
uint32_t signature_hash(std::string_view name, std::string_view descriptor);

/// The bytes that a field or an array element of this type takes.
unsigned size_of(BasicType type);

}  // namespace heddle::runtime
