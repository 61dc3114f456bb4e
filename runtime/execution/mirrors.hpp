#pragma once

// The library's objects that stand for the VM's own structures: Class, ClassLoader and Module.

#include "runtime/classes/modules.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// The class that a java.lang.Class, not null, stands for.
Class& mirrored_class(Object* mirror);

/// The VM's side of a java.lang.ClassLoader, made on first use. Null stands for the boot loader.
Loader& loader_of(Thread& thread, Handle loader_object);

/// The VM's side of a java.lang.Module, or null if it is a named one that has not been defined.
Module* module_of(Thread& thread, Handle module_object);

/// Links `module` and its java.lang.Module, and gives that to the classes already loaded in it. Does not collect.
void bind_module_object(Module& module, Object* module_object);

/// As `Class.getModifiers`. Does not collect.
uint16_t class_modifiers(Class& type);

/// Loads Object, Class and String, which need each other, and the primitive types.
void load_primordial_classes(Thread& thread);

}  // namespace heddle::runtime
