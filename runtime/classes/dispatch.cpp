#include "runtime/classes/dispatch.hpp"

#include <algorithm>

#include "runtime/classes/access.hpp"
#include "runtime/classes/host.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kIncompatible = "java/lang/IncompatibleClassChangeError";

bool is_virtual(const Method& method) { return !method.is_static() && !method.is_private() && method.name[0] != '<'; }

bool same_signature(const Method& a, const Method& b) {
  return a.hash == b.hash && a.name == b.name && a.descriptor == b.descriptor;
}

/// Whether `method` overrides any method that has stood in this slot of its superclasses' vtables, JVMS 5.4.5.
bool overrides_slot(const Method& method, size_t slot) {
  for (const Class* super = method.holder->super; super != nullptr && slot < super->vtable.size();
       super = super->super) {
    if (is_inherited_in(*super->vtable[slot], *method.holder->package)) return true;
  }
  return false;
}

void constrain_override(Mutator& self, const Class& type, const Method& selected, const Method& overridden) {
  const std::string_view name =
      constrain_descriptor(selected.descriptor, *selected.holder->loader, *overridden.holder->loader);
  if (name.empty()) return;
  throw_new(self, "java/lang/LinkageError",
            "loader constraint violation for class {}: when selecting overriding method '{}' the class loader {} of "
            "the selected method's type {} and the class loader {} for its super type {} have different Class objects "
            "for the type {} used in the signature ({})",
            external_name(type), method_name(selected), selected.holder->loader->description(),
            external_name(*selected.holder), overridden.holder->loader->description(),
            external_name(*overridden.holder), dotted(name), describe_origins(*selected.holder, *overridden.holder));
}

void build_vtable(Mutator& self, Class& type) {
  std::vector<Method*> vtable;
  if (type.super != nullptr) vtable.assign(type.super->vtable.begin(), type.super->vtable.end());
  const size_t inherited = vtable.size();
  for (Method& method : type.methods) {
    if (!is_virtual(method)) continue;
    size_t own_slot = vtable.size();
    for (size_t slot = 0; slot < inherited; slot++) {
      if (!same_signature(method, *vtable[slot]) || !overrides_slot(method, slot)) continue;
      constrain_override(self, type, method, *vtable[slot]);
      // The compiler sets its flag and then reads this one, so one of the two sees the other.
      vtable[slot]->is_overridden = true;
      if (vtable[slot]->has_dependent_code) invalidate_dependent_code(self, *vtable[slot]);
      vtable[slot] = &method;
      own_slot = std::min(own_slot, slot);
    }
    if (own_slot == vtable.size()) vtable.push_back(&method);
    if (own_slot >= Method::kNoVtableIndex) {
      throw_new(self, "java/lang/LinkageError", "class {} has more than {} virtual methods", external_name(type),
                Method::kNoVtableIndex);
    }
    method.vtable_index = own_slot;
  }
  type.vtable = type.unit->arena().copy<Method*>(vtable);
}

/// The one default method that `type` inherits, or null if it has none.
Method* inherited_default(Mutator& self, const Class& type, const Method& resolved) {
  std::vector<Method*> defaults = most_specific_methods(type, resolved.name, resolved.descriptor);
  std::erase_if(defaults, [](const Method* method) { return method->is_abstract(); });
  if (defaults.size() <= 1) return defaults.empty() ? nullptr : defaults.front();
  std::string names;
  for (const Method* method : defaults) names += fmt::format(" {}.{}", method->holder->name, method->name);
  throw_new(self, kIncompatible, "Conflicting default methods:{}", names);
}

/// The nearest method with `resolved`'s signature in `type` or a superclass that `accept` takes, or else a default.
template <typename Accept>
Method* look_up(Mutator& self, const Class& type, const Method& resolved, Accept accept) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (Method& method : holder->methods) {
      if (same_signature(method, resolved) && accept(method)) return &method;
    }
  }
  return inherited_default(self, type, resolved);
}

Method& select_for_interface(Mutator& self, Class& receiver, Method& resolved) {
  check_implements(self, receiver, *resolved.holder);
  Method* selected = look_up(self, receiver, resolved, is_virtual);
  if (selected != nullptr && !selected->is_public()) {
    throw_new(self, "java/lang/IllegalAccessError", "'{}'",
              method_name(external_name(receiver), resolved.name, resolved.descriptor));
  }
  if (selected == nullptr || selected->is_abstract()) throw_abstract_method(self, receiver, resolved, selected);
  constrain_override(self, receiver, *selected, resolved);
  for (const InterfaceEntry& entry : receiver.all_interfaces) {
    if (entry.interface == resolved.holder) entry.selected[resolved.index()].store(compress(selected));
  }
  return *selected;
}

}  // namespace

void build_dispatch_tables(Mutator& self, Class& type) {
  if (type.is_interface()) return;
  build_vtable(self, type);
  if (type.is_abstract()) return;
  for (InterfaceEntry& entry : type.all_interfaces) {
    entry.selected = type.unit->arena().make_array<std::atomic<uint32_t>>(entry.interface->methods.size()).data();
  }
}

std::vector<Method*> most_specific_methods(const Class& type, std::string_view name, std::string_view descriptor) {
  std::vector<Method*> found;
  for (const InterfaceEntry& entry : type.all_interfaces) {
    Method* method = entry.interface->declared_method(name, descriptor);
    if (method == nullptr || !is_virtual(*method)) continue;
    const auto shadows = [&](const Method* other) { return other->holder->is_subtype_of(*method->holder); };
    if (std::any_of(found.begin(), found.end(), shadows)) continue;
    std::erase_if(found, [&](const Method* other) { return method->holder->is_subtype_of(*other->holder); });
    found.push_back(method);
  }
  return found;
}

Method& select_method(Mutator& self, Class& receiver, Method& resolved) {
  if (is_statically_bound(resolved)) return resolved;
  if (resolved.holder->is_interface()) {
    Method* known = selected_before(receiver, resolved);
    return known != nullptr ? *known : select_for_interface(self, receiver, resolved);
  }
  Method& selected = *receiver.vtable[resolved.vtable_index];
  if (selected.is_abstract()) throw_abstract_method(self, receiver, resolved, &selected);
  return selected;
}

Method& select_special(Mutator& self, const Class& caller, Class& named, Method& resolved) {
  if (resolved.is_constructor() || resolved.is_private()) return resolved;
  const bool from_super = !named.is_interface() && &named != &caller && caller.is_subtype_of(named);
  Method* selected = look_up(self, from_super ? *caller.super : named, resolved, [&](const Method& method) {
    return !method.is_static() && (!named.is_interface() || method.holder == &named || method.is_public());
  });
  if (selected == nullptr || selected->is_abstract()) {
    throw_new(self, "java/lang/AbstractMethodError", "'{}'",
              method_name(external_name(named), resolved.name, resolved.descriptor));
  }
  return *selected;
}

void check_special_receiver(Mutator& self, const Class& receiver, const Class& caller) {
  if (receiver.is_subtype_of(caller)) return;
  throw_new(self, "java/lang/IllegalAccessError",
            "Receiver class {} must be the current class or a subtype of interface {}", external_name(receiver),
            external_name(caller));
}

void throw_abstract_method(Mutator& self, const Class& receiver, const Method& resolved, const Method* selected) {
  const auto modifier = [](const Method& method) { return method.is_abstract() ? "abstract " : ""; };
  const std::string selection =
      selected == nullptr || selected == &resolved
          ? ""
          : fmt::format(" Selected method is '{}{}'.", modifier(*selected), method_name(*selected));
  throw_new(self, "java/lang/AbstractMethodError",
            "Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.{}",
            external_name(receiver), modifier(resolved), method_name({}, resolved.name, resolved.descriptor),
            kind_of(*resolved.holder), external_name(*resolved.holder), selection);
}

void check_implements(Mutator& self, const Class& receiver, const Class& interface) {
  if (receiver.is_subtype_of(interface)) return;
  throw_new(self, kIncompatible, "Class {} does not implement the requested interface {}", external_name(receiver),
            external_name(interface));
}

}  // namespace heddle::runtime
