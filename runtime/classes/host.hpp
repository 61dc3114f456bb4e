#pragma once

// What this folder needs from those above it, which can allocate objects and run Java code. `throw_new` is one more.

#include <string_view>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

struct DefineRequest;

/// Allocates a plain instance of Object.
Object* new_plain_object(Mutator& self);

/// Collects the whole heap, which unloads the classes that nothing reaches.
void collect_garbage(Mutator& self);

/// Fills `type.mirror_root`, and makes the offsets of the static fields count from the start of the mirror.
void create_mirror(Mutator& self, Class& type, const DefineRequest& request);

/// Gives the static fields the values of their ConstantValue attributes.
void assign_constant_fields(Mutator& self, Class& type);

/// Calls `loadClass` on a loader other than the boot loader. Returns null if that does.
Class* call_load_class(Mutator& self, Loader& loader, std::string_view name);

/// Runs a static method with no arguments.
void call_initialiser(Mutator& self, Method& initialiser);

/// Sets `native` in those methods of one of the JDK's classes that the VM implements.
void bind_vm_natives(Class& type);

/// Stops the world to discard the compiled code that took `method` to have no override.
void invalidate_dependent_code(Mutator& self, Method& method);

/// Throws `StackOverflowError` if the C stack is nearly full. Whatever recurses over supertypes calls it.
void check_native_stack(Mutator& self);

/// Whether the pending exception is an instance of this class of the boot loader. Does not collect.
bool pending_is(const Mutator& self, std::string_view class_name);

/// Makes a throwable of a boot class. A default-constructed message stands for none.
Object* new_throwable(Mutator& self, std::string_view class_name, std::string_view message, Handle cause);

/// Makes a throwable with the class, message and cause of `original`, and the current stack trace.
Object* repeat_throwable(Mutator& self, Handle original);

/// Makes the cause that later uses of a class report, once its initialiser has thrown `thrown`.
Object* describe_initialisation_failure(Mutator& self, Handle thrown);

}  // namespace heddle::runtime
