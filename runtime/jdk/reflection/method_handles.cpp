// MethodHandleNatives: resolving the MemberNames from which the library builds method handles.

#include "runtime/jdk/reflection/method_handles.hpp"

#include "runtime/classes/access.hpp"
#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/members.hpp"
#include "runtime/jdk/reflection/natives.hpp"
#include "runtime/jit/jit.hpp"

namespace heddle::runtime {
namespace {

using classfile::ReferenceKind;

// The bits of MemberName.flags above the modifiers.
constexpr int32_t kIsMethod = 0x10000;
constexpr int32_t kIsConstructor = 0x20000;
constexpr int32_t kIsField = 0x40000;
constexpr int32_t kCallerSensitive = 0x100000;
constexpr int32_t kTrustedFinal = 0x200000;
constexpr int kKindShift = 24;

/// Lookup modes: one that may use no more than anyone can, and so puts no constraint on its loader, and one that may
/// use anything.
constexpr int32_t kUnconditionalMode = 0x20;
constexpr int32_t kTrustedMode = -1;

constexpr std::string_view kMemberName = "java/lang/invoke/MemberName";
constinit KnownField<Object*> member_class{kMemberName, "clazz"};
constinit KnownField<Object*> member_name{kMemberName, "name"};
constinit KnownField<Object*> member_type{kMemberName, "type"};
constinit KnownField<int32_t> member_flags{kMemberName, "flags"};
constinit KnownField<Object*> type_result{"java/lang/invoke/MethodType", "rtype"};
constinit KnownField<Array*> type_parameters{"java/lang/invoke/MethodType", "ptypes"};
constinit KnownField<Object*> call_site_target{"java/lang/invoke/CallSite", "target"};
constinit KnownClass reflected_field_class{"java/lang/reflect/Field"};
constinit KnownClass executable_class{"java/lang/reflect/Executable"};

void fill(Handle self, const Member& member, const Class& holder, int32_t flags, ReferenceKind kind) {
  member_name_target.set(self, compress(&member));
  member_class.set(self, holder.mirror().get());
  member_flags.set(self, member.access | flags | static_cast<int32_t>(kind) << kKindShift);
}

void fill_field(Handle self, const Field& field, bool is_setter) {
  const ReferenceKind kind = field.is_static() ? (is_setter ? ReferenceKind::PutStatic : ReferenceKind::GetStatic)
                                               : (is_setter ? ReferenceKind::PutField : ReferenceKind::GetField);
  fill(self, field, *field.holder, kIsField | (field.is_trusted_final() ? kTrustedFinal : 0), kind);
}

/// `named` is the class through which a call that dispatches reached the method, and null for one that does not.
void fill_method(Thread& thread, Handle self, Method& method, const Class* named) {
  link(thread, *method.holder);
  const Class* holder = method.holder;
  ReferenceKind kind = method.is_static() ? ReferenceKind::InvokeStatic : ReferenceKind::InvokeSpecial;
  if (named != nullptr && !is_statically_bound(method)) {
    const bool through_interface = named->is_interface() && holder->is_interface();
    kind = through_interface ? ReferenceKind::InvokeInterface : ReferenceKind::InvokeVirtual;
    // The library expects a virtual call's class not to be an interface.
    if (holder->is_interface() && !through_interface) holder = named;
  }
  fill(self, method, *holder,
       (method.is_constructor() ? kIsConstructor : kIsMethod) | (method.is_caller_sensitive ? kCallerSensitive : 0),
       kind);
}

void init(Thread& thread, Handle self, Handle reflected) {
  if (reflected_field_class.is_instance(reflected.get()))
    return fill_field(self, reflected_field(reflected.get()), false);
  if (!executable_class.is_instance(reflected.get())) return;
  Method& method = reflected_method(reflected.get());
  // A signature-polymorphic method has no one type, so it stays unresolved, as the library expects.
  if (find_polymorphic_method(*method.holder, method.name) == nullptr) fill_method(thread, self, method, method.holder);
}

void expand_member(Thread& thread, Handle self) {
  const Member* member = expand<Member>(member_name_target.get(self));
  if (member == nullptr) throw_new(thread, "java/lang/InternalError", "nothing to expand");
  if (member_name.get(self) == nullptr) member_name.set(self, intern(thread, member->name));
  if (member_type.get(self) == nullptr) member_type.set(self, new_string(thread, member->descriptor));
}

/// `type` is a descriptor already, a field's Class or a MethodType.
std::string descriptor_in(Object* type) {
  if (string_class.is_instance(type)) return to_modified_utf8(type);
  if (class_class.is_instance(type)) return descriptor_of(mirrored_class(type));
  std::string descriptor = "(";
  Array* parameters = type_parameters.get(type);
  for (int32_t i = 0; i < parameters->length; i++) descriptor += descriptor_in(element_at(parameters, i));
  return descriptor + ")" + descriptor_in(type_result.get(type));
}

void resolve_invocation(Thread& thread, Handle self, Class* caller, Class& named, ReferenceKind kind,
                        std::string_view name, std::string_view descriptor) {
  const bool expect_interface =
      kind == ReferenceKind::InvokeInterface || (kind != ReferenceKind::InvokeVirtual && named.is_interface());
  Method* method = &resolve_method(thread, caller, named, name, descriptor, expect_interface);
  if (method->is_static() != (kind == ReferenceKind::InvokeStatic)) {
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "Expected {}static method '{}'",
              method->is_static() ? "non-" : "", method_name(*method));
  }
  if (find_polymorphic_method(*method->holder, name) != nullptr) {
    method = trampoline_for(*method, descriptor);
    // The library makes an invoker for the others when it sees that they do not resolve.
    if (method == nullptr) throw_new(thread, "java/lang/NoSuchMethodError", "method resolution failed");
  } else if (kind == ReferenceKind::InvokeSpecial && caller != nullptr) {
    method = &select_special(thread, *caller, named, *method);
  }
  const bool dispatches = kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface;
  fill_method(thread, self, *method, dispatches ? &named : nullptr);
}

Object* resolve(Thread& thread, Handle self, Class* caller, int32_t lookup_mode, bool speculative) {
  if (member_name_target.get(require_non_null(thread, self)) != 0) return self.get();
  if (member_class.get(self) == nullptr || member_name.get(self) == nullptr || member_type.get(self) == nullptr) {
    throw_new(thread, "java/lang/IllegalArgumentException", "nothing to resolve");
  }
  Class& named = mirrored_class(member_class.get(self));
  const std::string name = to_modified_utf8(member_name.get(self));
  const std::string descriptor = descriptor_in(member_type.get(self));
  const int32_t flags = member_flags.get(self);
  const auto kind = static_cast<ReferenceKind>(flags >> kKindShift & 0xf);
  const bool is_field = (flags & kIsField) != 0;
  // The library asks in this way for every form that it may have generated ahead of time, and most are not there.
  if (speculative && !is_field && find_method(named, name, descriptor) == nullptr &&
      find_polymorphic_method(named, name) == nullptr) {
    return nullptr;
  }
  if (lookup_mode != kTrustedMode && (lookup_mode & kUnconditionalMode) != 0) caller = nullptr;

  const bool resolved = attempt([&] {
    if (caller != nullptr) check_access(thread, *caller, named);
    link(thread, named);
    if (is_field) {
      // The library checks a field's access itself.
      const bool is_setter = kind == ReferenceKind::PutField || kind == ReferenceKind::PutStatic;
      return fill_field(self, resolve_field(thread, nullptr, named, name, descriptor), is_setter);
    }
    if (name.starts_with('<') != ((flags & kIsConstructor) != 0)) {
      throw_new(thread, "java/lang/NoSuchMethodError", "method resolution failed");
    }
    resolve_invocation(thread, self, caller, named, kind, name, descriptor);
  });
  if (resolved) return self.get();
  if (!speculative) throw JavaException{};
  take_exception(thread);
  return nullptr;
}

const Field& field_of(Thread& thread, Handle self) {
  if (!self || (member_flags.get(self) & kIsField) == 0 || member_name_target.get(self) == 0) {
    throw_new(thread, "java/lang/InternalError", "not a resolved field");
  }
  return *expand<Field>(member_name_target.get(self));
}

int64_t field_offset(Thread& thread, Handle self) { return field_of(thread, self).offset; }

Class* static_field_base(Thread& thread, Handle self) { return field_of(thread, self).holder; }

/// For the library's assertions: a field's offset and class, or for a method a number that is not negative if it
/// dispatches, and the MemberName.
Array* vm_info(Thread& thread, Handle self) {
  const int32_t flags = member_flags.get(self);
  const auto kind = static_cast<ReferenceKind>(flags >> kKindShift & 0xf);
  const bool is_field = (flags & kIsField) != 0;
  const bool dispatches = kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface;
  const int64_t index = is_field ? field_offset(thread, self) : dispatches ? 0 : -1;
  return make_array(thread, object_class.get(thread), 2, [&](size_t i) {
    return i == 0 ? box(thread, BasicType::Long, index) : is_field ? member_class.get(self) : self.get();
  });
}

void set_target(Thread& thread, Handle site, Object* target) {
  call_site_target.set(site, target);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  jit::call_site_changed(thread, site);
}

}  // namespace

void set_member_name(Thread& thread, Handle member_name, Method& method) {
  fill_method(thread, member_name, method, nullptr);
}

void add_method_handle_natives() {
  add_natives("java/lang/invoke/MethodHandleNatives",
              {
                  nothing("registerNatives"),
                  native<init>("init"),
                  native<expand_member>("expand"),
                  native<resolve>("resolve"),
                  native<field_offset>("objectFieldOffset"),
                  native<field_offset>("staticFieldOffset"),
                  native<static_field_base>("staticFieldBase"),
                  native<vm_info>("getMemberVMInfo"),
                  native<set_target>("setCallSiteTargetNormal"),
                  native<set_target>("setCallSiteTargetVolatile"),
                  leaf<[](Object* /*context*/) {}>("clearCallSiteContext"),
                  // The VM has no constants for the library to check its own against.
                  leaf<[](int32_t /*which*/, Object* /*name_box*/) { return 0; }>("getNamedCon"),
              });
  constexpr auto kRefuse = [](Thread& thread, Object* /*self*/, Object* /*arguments*/) {
    throw_new(thread, "java/lang/UnsupportedOperationException", "cannot reflectively invoke MethodHandle");
  };
  add_natives("java/lang/invoke/MethodHandle", {native<kRefuse>("invoke"), native<kRefuse>("invokeExact")});
}

}  // namespace heddle::runtime
