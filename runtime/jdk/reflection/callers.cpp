// The natives that look down the stack to learn on whose behalf a method runs.

#include "runtime/jdk/reflection/callers.hpp"

#include <vector>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classfile/annotations.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kContext = "java/security/AccessControlContext";
constinit KnownClass context_class{kContext};
constinit KnownField<Array*> context_domains{kContext, "context"};
constinit KnownField<Object*> context_privileged_context{kContext, "privilegedContext"};
constinit KnownField<bool> context_is_privileged{kContext, "isPrivileged"};
constinit KnownField<bool> context_is_authorized{kContext, "isAuthorized"};
constinit KnownClass domain_class{"java/security/ProtectionDomain"};
constinit KnownField<Object*> class_domain{"java/lang/Class", "protectionDomain"};
constinit KnownField<Object*> inherited_context{"java/lang/Thread", "inheritedAccessControlContext"};

bool is_boot_class(const Class& type, std::string_view name) { return type.name == name && type.loader->is_boot(); }

bool extends_boot_class(const Class& type, std::string_view name) {
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->super) {
    if (is_boot_class(*ancestor, name)) return true;
  }
  return false;
}

bool is_method_accessor(const Class& type) {
  return extends_boot_class(type, "jdk/internal/reflect/MethodAccessorImpl");
}

Class* caller_class(Thread& thread) {
  Activation asker = ++thread.frames();
  if (!asker) return nullptr;
  if (!asker.method().is_caller_sensitive) {
    throw_new(thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
  }
  for (const Activation& frame : ++asker) {
    if (!is_call_plumbing(frame.method())) return frame.method().holder;
  }
  return nullptr;
}

Array* class_context(Thread& thread, Handle /*security_manager*/) {
  std::vector<Class*> classes;
  for (const Activation& frame : thread.frames()) {
    const Method& method = frame.method();
    if (!method.is_native() && !is_call_plumbing(method)) classes.push_back(method.holder);
  }
  return mirror_array(thread, classes);
}

Object* latest_user_defined_loader(Thread& thread) {
  for (const Activation& frame : thread.frames()) {
    const Class& holder = *frame.method().holder;
    if (holder.loader->is_privileged() || is_method_accessor(holder) ||
        extends_boot_class(holder, "jdk/internal/reflect/ConstructorAccessorImpl")) {
      continue;
    }
    return holder.loader->object().get();
  }
  return nullptr;
}

/// The protection domains on the stack, down to the innermost `doPrivileged` and its caller.
Object* stack_context(Thread& thread) {
  // The arguments of `AccessController.executePrivileged`.
  constexpr size_t kContextSlot = 1;
  constexpr size_t kCallerSlot = 2;

  std::vector<const Class*> classes;  // One for each run of frames in the same domain.
  Object* previous_domain = nullptr;
  Local privileged_context(thread);
  bool is_privileged = false;
  for (const Activation& frame : thread.frames()) {
    const Class* type = frame.method().holder;
    is_privileged =
        frame.method().name == "executePrivileged" && is_boot_class(*type, "java/security/AccessController");
    if (is_privileged) {
      privileged_context.set(frame.reference_argument(kContextSlot));
      if (Object* caller = frame.reference_argument(kCallerSlot)) type = &mirrored_class(caller);
    }
    Object* domain = class_domain.get(type->mirror());
    if (domain != nullptr && domain != previous_domain) {
      classes.push_back(type);
      previous_domain = domain;
    }
    if (is_privileged) break;
  }
  if (classes.empty() && is_privileged && !privileged_context) return nullptr;

  const Local context(thread, allocate_instance(thread, context_class.get(thread)));
  if (!classes.empty()) {
    context_domains.set(context, make_array(thread, domain_class.get(thread), classes.size(),
                                            [&](size_t i) { return class_domain.get(classes[i]->mirror()); }));
  }
  context_privileged_context.set(context, privileged_context.get());
  context_is_privileged.set(context, is_privileged);
  context_is_authorized.set(context, true);
  return context.get();
}

Object* context_inherited_by(Thread& thread) { return inherited_context.get(thread.object.get()); }

/// Being an argument is all that the object needs.
void keep_in_frame(Object* /*object*/) {}

}  // namespace

bool is_call_plumbing(const Method& method) {
  const Class& holder = *method.holder;
  if (method.name == "invoke" && is_boot_class(holder, "java/lang/reflect/Method")) return true;
  if (is_method_accessor(holder)) return true;
  return method.is_hidden && holder.loader->is_privileged() &&
         classfile::has_annotation(holder.pool(), method.declaration->attributes,
                                   "Ljava/lang/invoke/LambdaForm$Compiled;");
}

void add_caller_natives() {
  add_natives("jdk/internal/reflect/Reflection", {native<caller_class>("getCallerClass")});
  add_natives("jdk/internal/misc/VM", {native<latest_user_defined_loader>("latestUserDefinedLoader0")});
  if (!jdk().has_security_manager) return;
  add_natives("java/lang/SecurityManager", {native<class_context>("getClassContext")});
  add_natives("java/security/AccessController", {
                                                    native<stack_context>("getStackAccessControlContext"),
                                                    leaf<context_inherited_by>("getInheritedAccessControlContext"),
                                                    leaf<keep_in_frame>("ensureMaterializedForStackWalk"),
                                                });
}

}  // namespace heddle::runtime
