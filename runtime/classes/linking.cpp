#include "runtime/classes/linking.hpp"

#include <algorithm>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/host.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/verification.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/names.hpp"
#include "threading/monitor.hpp"

namespace heddle::runtime {
namespace {

using threading::WaitReason;

/// Stands for the initialisation lock of every class, since it is held only to change a state.
constinit threading::Monitor state_monitor;

/// Steps 1 to 6 of JVMS 5.5. Returns the state that it found; if that is `Linked`, the class is now the caller's.
ClassState claim(Mutator& self, Class& type) {
  const threading::MonitorGuard guard(self, state_monitor, WaitReason::ClassInit);
  while (type.state == ClassState::Initialising && type.initialiser != &self) {
    self.awaited_class = &type;
    state_monitor.wait(self, threading::Deadline::never(), false, WaitReason::ClassInit);
    self.awaited_class = nullptr;
  }
  const ClassState found = type.state;
  if (found == ClassState::Linked) {
    type.initialiser = &self;
    type.state = ClassState::Initialising;
  }
  return found;
}

void finish(Mutator& self, Class& type, ClassState outcome) {
  const threading::MonitorGuard guard(self, state_monitor, WaitReason::ClassInit);
  type.state = outcome;
  type.initialiser = nullptr;
  state_monitor.notify_all(self);
}

void initialise_interfaces_with_defaults(Mutator& self, const Class& type) {
  for (Class* interface : type.interfaces) {
    check_native_stack(self);
    initialise_interfaces_with_defaults(self, *interface);
    const auto has_body = [](const Method& method) { return !method.is_abstract() && !method.is_static(); };
    if (std::any_of(interface->methods.begin(), interface->methods.end(), has_body)) initialise(self, *interface);
  }
}

void run_initialisers(Mutator& self, Class& type) {
  if (!type.is_interface() && type.super != nullptr) {
    initialise(self, *type.super);
    initialise_interfaces_with_defaults(self, type);
  }
  Method* initialiser = type.declared_method(classfile::kInitializerName, "()V");
  if (initialiser != nullptr && initialiser->is_static()) call_initialiser(self, *initialiser);
}

[[noreturn]] void fail(Mutator& self, Class& type) {
  const Local thrown(self, self.pending_exception.get());
  const bool is_error = pending_is(self, "java/lang/Error");
  take_exception(self);
  // With no room to describe the failure, later users of the class go without a cause.
  Object* description = nullptr;
  if (!attempt([&] { description = describe_initialisation_failure(self, thrown); })) take_exception(self);
  type.initialisation_error = type.unit->add_root(description);
  finish(self, type, ClassState::Erroneous);
  throw_object(self,
               is_error ? thrown.get() : new_throwable(self, "java/lang/ExceptionInInitializerError", {}, thrown));
}

void initialise_linked(Mutator& self, Class& type) {
  const ClassState found = claim(self, type);
  if (found == ClassState::Erroneous) {
    throw_object(
        self, new_throwable(self, "java/lang/NoClassDefFoundError", "Could not initialize class " + external_name(type),
                            Handle(type.initialisation_error)));
  }
  if (found != ClassState::Linked) return;
  if (!attempt([&] { run_initialisers(self, type); })) fail(self, type);
  finish(self, type, ClassState::Initialised);
}

}  // namespace

void link(Mutator& self, Class& type) {
  if (type.state.load(std::memory_order_acquire) != ClassState::Loaded) return;
  check_native_stack(self);
  if (type.super != nullptr) link(self, *type.super);
  for (Class* interface : type.interfaces) link(self, *interface);
  // Verifying runs class loaders, so it takes no lock, and threads that race each do it.
  verify_class(self, type);

  const threading::MonitorGuard guard(self, state_monitor, WaitReason::ClassInit);
  if (type.state != ClassState::Loaded) return;
  if (type.loader->is_privileged()) bind_vm_natives(type);
  build_dispatch_tables(self, type);
  assign_constant_fields(self, type);
  type.state = ClassState::Linked;
}

void initialise_slowly(Mutator& self, Class& type) {
  if (type.initialiser.load(std::memory_order_relaxed) == &self) return;
  check_native_stack(self);
  link(self, type);
  const auto work = [&] { initialise_linked(self, type); };
  watcher != nullptr ? watcher->initialise(self, type, work) : work();
}

}  // namespace heddle::runtime
