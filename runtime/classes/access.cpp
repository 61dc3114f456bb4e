#include "runtime/classes/access.hpp"

#include <algorithm>

#include "runtime/classes/host.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kIllegalAccess = "java/lang/IllegalAccessError";

Class& find_nest_host(Mutator& self, Class& type) {
  const uint16_t index = nest_host(*type.file);
  if (index == 0) return type;
  Class* host = nullptr;
  if (!attempt([&] { host = &load_class(self, *type.loader, type.pool().class_name(index)); })) {
    if (pending_is(self, "java/lang/VirtualMachineError")) throw JavaException{};
    take_exception(self);
    return type;
  }
  if (host->package != type.package || host->file == nullptr) return type;
  const std::vector<uint16_t> members = nest_members(*host->file);
  const auto is_type = [&](uint16_t member) { return host->pool().class_name(member) == type.name; };
  return std::any_of(members.begin(), members.end(), is_type) ? *host : type;
}

std::string describe(const Module& module) {
  if (module.is_named()) return fmt::format("module {}", module.name);
  const Object* object = module.object->get();
  return fmt::format("unnamed module @0x{:x}", object != nullptr ? object->identity_hash : 0);
}

/// Why `caller` cannot use a public class.
std::string describe_module_barrier(const Class& caller, const Class& target) {
  const Module& from = *caller.package->module;
  const Module& to = *target.package->module;
  const std::string reason = can_read(from, to) ? fmt::format("{} does not export {} to {}", describe(to),
                                                              dotted(target.package->name), describe(from))
                                                : fmt::format("{} does not read {}", describe(from), describe(to));
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", external_name(caller),
                     describe(from), external_name(target), describe(to), reason);
}

}  // namespace

Class& nest_host_of(Mutator& self, Class& type) {
  Class* known = type.nest_host.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  Class& found = find_nest_host(self, type);
  return type.nest_host.compare_exchange_strong(known, &found) ? found : *known;
}

bool is_magic_accessor(const Class& type) {
  // The library defines these through a loader made for the purpose, and nothing else can have such a loader.
  if (type.loader->is_boot()) return false;
  const Class& loader_class = class_of(type.loader->object().get());
  return loader_class.name == "jdk/internal/reflect/DelegatingClassLoader" && loader_class.loader->is_boot();
}

bool can_access(const Class& caller, Class& target) {
  if (caller.package == target.package) return true;
  const Module& from = *caller.package->module;
  return (target.is_public() && can_read(from, *target.package->module) && is_exported_to(*target.package, from)) ||
         is_magic_accessor(caller);
}

void check_access(Mutator& self, const Class& caller, Class& target) {
  if (can_access(caller, target)) return;
  const Class& element = target.element();
  if (element.is_public()) throw_new(self, kIllegalAccess, "{}", describe_module_barrier(caller, element));
  throw_new(self, kIllegalAccess, "failed to access class {} from class {} ({})", external_name(element),
            external_name(caller), describe_origins(element, caller));
}

void check_supertype_access(Mutator& self, const Class& type, Class& super) {
  if (can_access(type, super)) return;
  const std::string_view role = super.is_interface() ? "superinterface" : "superclass";
  if (super.is_public()) {
    throw_new(self, kIllegalAccess, "{} {}check failed: {}", role, super.is_interface() ? "" : "access ",
              describe_module_barrier(type, super));
  }
  throw_new(self, kIllegalAccess, "class {} cannot access its {}{} {} ({})", external_name(type),
            super.is_abstract() && !super.is_interface() ? "abstract " : "", role, external_name(super),
            describe_origins(type, super));
}

bool can_access(Mutator& self, Class& caller, const Class& named, const Member& member) {
  Class& holder = *member.holder;
  if (member.is_public() || &caller == &holder || (named.is_array() && member.name == "clone")) return true;
  if (member.is_protected() && !caller.is_interface() && caller.is_subtype_of(holder) &&
      (member.is_static() || named.is_subtype_of(caller) || caller.is_subtype_of(named))) {
    return true;
  }
  if (caller.package == holder.package &&
      (!member.is_private() || &nest_host_of(self, caller) == &nest_host_of(self, holder))) {
    return true;
  }
  return is_magic_accessor(caller);
}

}  // namespace heddle::runtime
