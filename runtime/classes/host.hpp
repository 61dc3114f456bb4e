#pragma once

// What this folder needs from those above it, which can allocate objects and run Java code. `throw_new` is one more.

#include <string_view>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {

struct DefineRequest;

/// Allocates a plain instance of Object.
Object* new_plain_object(Mutator& self);

/// Fills `type.mirror_root`, with the static fields at their constant values.
void create_mirror(Mutator& self, Class& type, const DefineRequest& request);

/// Calls `loadClass` on a loader other than the boot loader. Returns null if that does.
Class* call_load_class(Mutator& self, Loader& loader, std::string_view name);

/// Tells a loader other than the boot loader that it has defined `type`.
void announce_class(Mutator& self, Class& type);

/// Runs a static method with no arguments.
void call_initialiser(Mutator& self, Method& initialiser);

/// Sets `native` in those methods of a boot class that the VM implements.
void bind_vm_natives(Class& type);

/// Whether the pending exception is an instance of this class of the boot loader. Does not collect.
bool pending_is(const Mutator& self, std::string_view class_name);

/// Makes a throwable of a boot class. An empty message stands for none.
Object* new_throwable(Mutator& self, std::string_view class_name, std::string_view message, Handle cause);

/// Makes a throwable with the class, message and cause of `original`, and the current stack trace.
Object* repeat_throwable(Mutator& self, Handle original);

/// Makes the cause that later uses of a class report, once its initialiser has thrown `thrown`.
Object* describe_initialisation_failure(Mutator& self, Handle thrown);

}  // namespace heddle::runtime
