#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace heddle::classfile {

/// What is known of the value in one slot. A long or a double is two slots, and is usable only while both are intact.
class Type {
 public:
  enum class Kind : uint8_t {
    Top,  ///< Unusable.
    Int,
    Float,
    Long,
    LongHigh,
    Double,
    DoubleHigh,
    ReturnAddress,  ///< The payload is the bci of the subroutine that it returns from.
    Uninitialized,  ///< The payload is the bci of the `new`.
    UninitializedThis,
    Null,
    Reference,  ///< The payload says which class or array, to an analysis that cares.
  };

  constexpr Type() = default;
  constexpr explicit Type(Kind kind, uint32_t payload = 0)
      : bits_(payload << kKindBits | static_cast<uint32_t>(kind)) {}

  /// The type for a character of a descriptor or of `OpcodeInfo::pushes`. All references are alike.
  static constexpr Type of(char code) {
    switch (code) {
      case 'J': return Type(Kind::Long);
      case 'F': return Type(Kind::Float);
      case 'D': return Type(Kind::Double);
      case 'A':
      case 'L':
      case '[': return Type(Kind::Reference);
      default: return Type(Kind::Int);
    }
  }

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & ((1U << kKindBits) - 1)); }
  constexpr uint32_t payload() const { return bits_ >> kKindBits; }

  constexpr bool is_wide() const { return kind() == Kind::Long || kind() == Kind::Double; }
  constexpr bool is_high_half() const { return kind() == Kind::LongHigh || kind() == Kind::DoubleHigh; }
  constexpr Type high_half() const { return Type(kind() == Kind::Long ? Kind::LongHigh : Kind::DoubleHigh); }
  /// Initialised or not.
  constexpr bool is_reference() const { return kind() >= Kind::Uninitialized; }
  constexpr bool is_uninitialized() const { return kind() == Kind::Uninitialized || kind() == Kind::UninitializedThis; }

  constexpr bool operator==(const Type&) const = default;

 private:
  static constexpr int kKindBits = 4;
  uint32_t bits_ = 0;
};

inline constexpr Type kTop;
inline constexpr Type kInt(Type::Kind::Int);
inline constexpr Type kNull(Type::Kind::Null);
inline constexpr Type kUninitializedThis(Type::Kind::UninitializedThis);

/// A broken rule, thrown where the place is not known. The verifier turns it into a `VerifyError`.
class Violation : public std::runtime_error {
 public:
  explicit Violation(const std::string& problem, std::string found_type = {}, std::string expected_type = {})
      : std::runtime_error(problem), found(std::move(found_type)), expected(std::move(expected_type)) {}

  std::string found;
  std::string expected;
};

/// Throws a `Violation`, keeping the cost of building one out of the caller.
[[noreturn, gnu::cold, gnu::noinline]] inline void violate(const char* problem) { throw Violation(problem); }

}  // namespace heddle::classfile
