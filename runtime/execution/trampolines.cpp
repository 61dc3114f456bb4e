#include "runtime/execution/trampolines.hpp"

#include <mutex>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/execution/exceptions.hpp"

namespace heddle::runtime {
namespace {

constexpr std::pair<std::string_view, Trampoline> kTrampolines[] = {
    {"invokeBasic", Trampoline::InvokeBasic},         {"linkToStatic", Trampoline::LinkToStatic},
    {"linkToSpecial", Trampoline::LinkToSpecial},     {"linkToVirtual", Trampoline::LinkToVirtual},
    {"linkToInterface", Trampoline::LinkToInterface},
};

Method& target_of(Object* member_name) { return *expand<Method>(member_name_target.get(member_name)); }

/// Only the sizes of its arguments matter to a trampoline, so descriptors share forms.
Method& form_of(const Method& declaration, Trampoline kind, std::string_view descriptor) {
  const auto slots = static_cast<uint16_t>(classfile::parameter_slots(descriptor) + (declaration.is_static() ? 0 : 1));
  const uint8_t wide = wide_arguments_of(descriptor, declaration.is_static());
  static constinit threading::SpinLock lock;
  HEDDLE_SAVED static MetadataMap<uint32_t, Method*>* forms = nullptr;
  const std::lock_guard guard(lock);
  if (forms == nullptr) forms = &boot_loader().arena().make<MetadataMap<uint32_t, Method*>>();
  Method*& form = (*forms)[slots << 16 | wide << 8 | static_cast<uint8_t>(kind)];
  if (form == nullptr) {
    form = &boot_loader().arena().make<Method>();
    static_cast<Member&>(*form) = declaration;
    form->access &= ~classfile::kAccVarargs;
    form->argument_slots = slots;
    form->wide_arguments = wide;
    form->trampoline = kind;
  }
  return *form;
}

}  // namespace

Method* trampoline_for(const Method& declaration, std::string_view descriptor) {
  for (const auto& [name, kind] : kTrampolines) {
    if (name == declaration.name) return &form_of(declaration, kind, descriptor);
  }
  return nullptr;
}

Method& follow_trampoline(Thread& thread, const Method& trampoline, Slot*& arguments_end) {
  auto* receiver = read_slots<Object*>(arguments_end - trampoline.argument_slots);
  if (trampoline.trampoline != Trampoline::LinkToStatic && receiver == nullptr) throw_null_pointer(thread);
  if (trampoline.trampoline == Trampoline::InvokeBasic) return target_of(form_entry.get(handle_form.get(receiver)));

  Method& target = target_of(read_slots<Object*>(--arguments_end));
  const bool dispatches =
      trampoline.trampoline == Trampoline::LinkToVirtual || trampoline.trampoline == Trampoline::LinkToInterface;
  return dispatches ? select_method(thread, class_of(receiver), target) : target;
}

}  // namespace heddle::runtime
