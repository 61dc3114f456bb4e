#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <string>
#include <vector>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/opcodes.hpp"

namespace heddle::classfile {

/// Bytes written as a list of opcodes, single bytes and other lists.
struct Data {
  Data() = default;
  Data(Opcode opcode) : bytes{static_cast<uint8_t>(opcode)} {}
  template <std::integral Byte>
  Data(Byte byte) : bytes{static_cast<uint8_t>(byte)} {}
  Data(std::initializer_list<Data> parts) {
    for (const Data& part : parts) *this += part;
  }

  Data& operator+=(const Data& more) {
    for (const uint8_t byte : more.bytes) bytes.push_back(byte);
    return *this;
  }

  std::vector<uint8_t> bytes;
};

inline Data u2(int64_t value) { return {value >> 8, value}; }
inline Data u4(int64_t value) { return {u2(value >> 16), u2(value)}; }
/// A count and that many entries.
Data table(const std::vector<Data>& entries);

struct MethodSpec {
  uint16_t access = kAccStatic;
  std::string name = "run";
  std::string descriptor = "()V";
  uint16_t max_stack = 8;
  uint16_t max_locals = 8;
  Data code = {};  ///< Empty for no `Code` attribute.
  std::vector<ExceptionHandler> handlers = {};
  std::vector<Data> code_attributes = {};
  std::vector<Data> attributes = {};
};

/// Writes class files, valid or not.
class ClassBuilder {
 public:
  explicit ClassBuilder(uint16_t major = 61) : major_version(major) {}

  /// Each adds a constant and returns its index as two bytes.
  Data constant(Tag tag, const Data& content);
  Data utf8(std::string_view text);
  Data class_ref(std::string_view class_name) { return constant(Tag::Class, utf8(class_name)); }
  Data name_and_type(std::string_view member, std::string_view descriptor);
  Data member_ref(Tag tag, std::string_view owner, std::string_view member, std::string_view descriptor);
  /// A `Methodref` or a `Fieldref`, as the descriptor suggests.
  Data ref(std::string_view owner, std::string_view member, std::string_view descriptor);
  static uint16_t index_of(const Data& index) { return load_u2(index.bytes.data()); }

  Data attribute(std::string_view attribute_name, const Data& content);
  void add_field(uint16_t flags, std::string_view field, std::string_view descriptor,
                 const std::vector<Data>& field_attributes = {});
  void add_method(const MethodSpec& method);
  void remove_methods() { methods_.clear(); }

  std::vector<uint8_t> build();
  /// The result lasts until the next call.
  const ClassFile& read(const ReadOptions& options = {});

  uint16_t major_version;
  uint16_t minor_version = 0;
  uint16_t access = kAccPublic | kAccSuper;
  std::string name = "p/Test";
  std::string super_name = "java/lang/Object";
  std::vector<Data> interfaces;
  std::vector<Data> attributes;

 private:
  Data pool_;
  int pool_size_ = 1;
  std::map<std::vector<uint8_t>, int> indices_;
  std::vector<Data> fields_;
  std::vector<Data> methods_;
  std::vector<uint8_t> built_;
  std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace heddle::classfile
