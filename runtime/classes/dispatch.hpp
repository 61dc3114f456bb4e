#pragma once

// Method selection, JVMS 5.4.6.

#include <vector>

#include "runtime/classes/class.hpp"
#include "runtime/classes/metadata.hpp"

namespace heddle::runtime {

/// Builds the vtable and makes room for the interface tables. The superclass must be linked.
void build_dispatch_tables(Mutator& self, Class& type);

/// The maximally-specific superinterface methods of `type`, JVMS 5.4.3.3.
std::vector<Method*> most_specific_methods(const Class& type, std::string_view name, std::string_view descriptor);

/// Whether every receiver selects `method` itself.
inline bool is_statically_bound(const Method& method) {
  return method.is_static() || method.is_private() || method.is_final() || method.holder->is_final() ||
         method.is_constructor();
}

/// What `receiver` has selected before for a method of an interface, or null.
inline Method* selected_before(const Class& receiver, const Method& interface_method) {
  for (const InterfaceEntry& entry : receiver.all_interfaces) {
    if (entry.interface == interface_method.holder) {
      return expand<Method>(entry.selected[interface_method.index()].load(std::memory_order_acquire));
    }
  }
  return nullptr;
}

/// The method that a virtual or interface call of `resolved` runs on an instance of `receiver`. Never abstract.
Method& select_method(Mutator& self, Class& receiver, Method& resolved);

/// The method that `invokespecial` runs for `resolved`, which `caller` reached through `named`.
Method& select_special(Mutator& self, const Class& caller, Class& named, Method& resolved);

/// The verifier takes any object for an instance of an interface, so there `invokespecial` has to test its receiver.
inline bool must_check_special_receiver(const Class& caller, const Method& target) {
  return caller.is_interface() && !target.is_constructor();
}

/// Throws IllegalAccessError unless `receiver` implements `caller`.
void check_special_receiver(Mutator& self, const Class& receiver, const Class& caller);

/// For a call of `resolved` for which `receiver` has only the abstract method `selected`, or none.
[[noreturn]] void throw_abstract_method(Mutator& self, const Class& receiver, const Method& resolved,
                                        const Method* selected);

/// Throws IncompatibleClassChangeError unless `receiver` implements `interface`.
void check_implements(Mutator& self, const Class& receiver, const Class& interface);

}  // namespace heddle::runtime
