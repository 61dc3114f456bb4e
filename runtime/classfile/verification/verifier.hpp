#pragma once

#include <string_view>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/verification/verify_error.hpp"

namespace heddle::classfile {

/// What the verifier needs to know of other classes. Exceptions from any method pass through `verify`.
class ClassHierarchy {
 public:
  /// The implementation's own pointer to a loaded class, equal only for the same class. Never an array.
  using Class = const void*;

  virtual ~ClassHierarchy() = default;

  /// The class being verified, whose superclasses are loaded.
  virtual Class current() = 0;
  /// Loads a class through the current class's loader, or throws. Called at most once a name, never with the current
  /// class's own, and only where names alone cannot decide. No other method needs to load anything.
  virtual Class load(std::string_view name) = 0;
  /// With slashes. The text must last until `verify` returns.
  virtual std::string_view name(Class type) = 0;
  /// Null for `java/lang/Object`.
  virtual Class superclass(Class type) = 0;
  virtual bool is_interface(Class type) = 0;
  /// Looks up a member in `type` and its superclasses: a method if `descriptor` starts with '(', otherwise a field.
  /// True if it exists, is protected, and is declared in another run-time package than the current class's.
  virtual bool is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) = 0;
};

/// Verifies every method (JVMS 4.9 and 4.10) of a file that was read as untrusted: by type checking from version 50,
/// and by type inference before that or when checking a version 50 file fails. Holds no lock and no global state.
/// Throws `VerifyError`, or `FormatError` for a malformed `StackMapTable`, exception table or local variable table.
///
/// As in HotSpot, some checks are left to the VM: the receiver of `invokeinterface` may be any object, monitors may be
/// unbalanced, `baload` and `bastore` take byte and boolean arrays alike, and final methods may be overridden.
void verify(const ClassFile& file, ClassHierarchy& hierarchy);

}  // namespace heddle::classfile
