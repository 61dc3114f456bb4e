#pragma once

#include <cstdint>

namespace heddle::classfile {

inline constexpr uint16_t kAccPublic = 0x0001;
inline constexpr uint16_t kAccPrivate = 0x0002;
inline constexpr uint16_t kAccProtected = 0x0004;
inline constexpr uint16_t kAccStatic = 0x0008;
inline constexpr uint16_t kAccFinal = 0x0010;
inline constexpr uint16_t kAccSuper = 0x0020;
inline constexpr uint16_t kAccSynchronized = 0x0020;
inline constexpr uint16_t kAccVolatile = 0x0040;
inline constexpr uint16_t kAccBridge = 0x0040;
inline constexpr uint16_t kAccTransient = 0x0080;
inline constexpr uint16_t kAccVarargs = 0x0080;
inline constexpr uint16_t kAccNative = 0x0100;
inline constexpr uint16_t kAccInterface = 0x0200;
inline constexpr uint16_t kAccAbstract = 0x0400;
inline constexpr uint16_t kAccStrict = 0x0800;
inline constexpr uint16_t kAccSynthetic = 0x1000;
inline constexpr uint16_t kAccAnnotation = 0x2000;
inline constexpr uint16_t kAccEnum = 0x4000;
inline constexpr uint16_t kAccModule = 0x8000;

/// The bits that JVMS assigns in each place. The reader clears the others.
inline constexpr uint16_t kClassFlags = 0x7631;
inline constexpr uint16_t kInnerClassFlags = kClassFlags | kAccPrivate | kAccProtected | kAccStatic;
inline constexpr uint16_t kFieldFlags = 0x50df;
inline constexpr uint16_t kMethodFlags = 0x1dff;

/// Compilers for versions before 50 did not always mark an interface as abstract.
constexpr uint16_t with_implied_class_flags(uint16_t access, uint16_t major_version) {
  return (access & kAccInterface) != 0 && major_version < 50 ? access | kAccAbstract : access;
}

}  // namespace heddle::classfile
