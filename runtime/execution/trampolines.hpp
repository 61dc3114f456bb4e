#pragma once

// `invokeBasic` and the `linkTo` methods, on which the library builds all method handles. They have no frame: a call
// of one goes on to another method with the arguments where they are.

#include <string_view>

#include "runtime/execution/known.hpp"

namespace heddle::runtime {

/// The Method or Field that a resolved MemberName stands for, compressed. Its `clazz` keeps that alive.
inline constinit KnownField<uint32_t> member_name_target{"java/lang/invoke/MemberName", "vmTarget"};

/// The way from a MethodHandle to the MemberName of the method that runs it.
inline constinit KnownField<Object*> handle_form{"java/lang/invoke/MethodHandle", "form"};
inline constinit KnownField<Object*> form_entry{"java/lang/invoke/LambdaForm", "vmentry"};

/// The form of a signature-polymorphic declaration that takes `descriptor`, or null if it is not a trampoline.
Method* trampoline_for(const Method& declaration, std::string_view descriptor);

/// The method that a call of `trampoline` goes on to. `arguments_end` is past the last argument, and drops the
/// MemberName of a `linkTo`.
Method& follow_trampoline(Thread& thread, const Method& trampoline, Slot*& arguments_end);

}  // namespace heddle::runtime
