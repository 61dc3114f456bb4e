#pragma once

// Descriptors (JVMS 4.3). Everything here requires a valid one (see names.hpp), and nothing allocates.

#include <cstddef>
#include <string_view>

namespace heddle::classfile {

/// Each value is the character that starts a descriptor of the type.
enum class BasicType : char {
  Boolean = 'Z',
  Byte = 'B',
  Char = 'C',
  Short = 'S',
  Int = 'I',
  Long = 'J',
  Float = 'F',
  Double = 'D',
  Object = 'L',
  Array = '[',
  Void = 'V',
};

constexpr BasicType basic_type(std::string_view descriptor) { return BasicType{descriptor.front()}; }
constexpr bool is_reference(BasicType type) { return type == BasicType::Object || type == BasicType::Array; }

/// How many local or operand-stack slots a value takes.
constexpr int slot_count(BasicType type) {
  if (type == BasicType::Void) return 0;
  return type == BasicType::Long || type == BasicType::Double ? 2 : 1;
}

/// The name that a `Class` constant would give a reference type: `Lp/C;` becomes `p/C`, and an array stays as it is.
constexpr std::string_view class_name_of(std::string_view descriptor) {
  return descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

/// The parameters of a method descriptor, as a range of field descriptors.
class Parameters {
 public:
  struct End {};

  class Iterator {
   public:
    constexpr explicit Iterator(const char* start) : start_(start), end_(end_of(start)) {}
    constexpr std::string_view operator*() const { return {start_, static_cast<size_t>(end_ - start_)}; }
    constexpr Iterator& operator++() { return *this = Iterator(end_); }
    constexpr bool operator==(End /*end*/) const { return *start_ == ')'; }

   private:
    static constexpr const char* end_of(const char* at) {
      while (*at == '[') ++at;
      if (*at == 'L') {
        while (*at != ';') ++at;
      }
      return at + 1;
    }

    const char* start_;
    const char* end_;
  };

  constexpr explicit Parameters(std::string_view method_descriptor) : first_(method_descriptor.data() + 1) {}
  constexpr Iterator begin() const { return Iterator(first_); }
  static constexpr End end() { return {}; }

 private:
  const char* first_;
};

constexpr Parameters parameters(std::string_view method_descriptor) { return Parameters(method_descriptor); }

/// A field descriptor, or `V`.
constexpr std::string_view return_descriptor(std::string_view method_descriptor) {
  // A class's name may contain a parenthesis, so the parameters must be walked.
  size_t length = 0;
  for (const std::string_view parameter : parameters(method_descriptor)) length += parameter.size();
  return method_descriptor.substr(length + 2);
}

constexpr BasicType return_type(std::string_view method_descriptor) {
  return basic_type(return_descriptor(method_descriptor));
}

/// The slots that the parameters take, without a receiver.
constexpr int parameter_slots(std::string_view method_descriptor) {
  int slots = 0;
  for (const std::string_view parameter : parameters(method_descriptor)) slots += slot_count(basic_type(parameter));
  return slots;
}

constexpr int parameter_count(std::string_view method_descriptor) {
  int count = 0;
  for (auto next = parameters(method_descriptor).begin(); next != Parameters::end(); ++next) ++count;
  return count;
}

}  // namespace heddle::classfile
