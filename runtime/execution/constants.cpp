#include "runtime/execution/constants.hpp"

#include "runtime/classes/access.hpp"
#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/trampolines.hpp"

namespace heddle::runtime {
namespace {

using classfile::Tag;

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";
constinit KnownMethod find_method_type{kNatives, "findMethodHandleType"};
constinit KnownMethod link_method_handle{kNatives, "linkMethodHandleConstant"};
constinit KnownMethod link_dynamic_constant{kNatives, "linkDynamicConstant"};
constinit KnownMethod link_dynamic_call{kNatives, "linkCallSite"};
constinit KnownMethod link_method{kNatives, "linkMethod"};

Object* resolve_type(Thread& thread, Class* caller, std::string_view descriptor) {
  Class& type = load_type(thread, caller != nullptr ? *caller->loader : boot_loader(), descriptor);
  if (caller != nullptr) check_access(thread, *caller, type);
  return type.mirror().get();
}

/// A MethodType for a method descriptor, and a Class for a field descriptor.
Object* resolve_member_type(Thread& thread, Class& caller, std::string_view descriptor) {
  return (descriptor.starts_with('(') ? resolve_method_type : resolve_type)(thread, &caller, descriptor);
}

Object* make_method_handle(Thread& thread, Class& caller, uint16_t index) {
  const classfile::MethodHandleRef handle = caller.pool().method_handle(index);
  const classfile::MemberRef member = caller.pool().member_ref(handle.member_index);
  const Class& holder = resolve_class(thread, caller, member.class_index);
  const Tag tag = caller.pool().tag(handle.member_index);
  if (tag != Tag::Fieldref && (tag == Tag::InterfaceMethodref) != holder.is_interface()) {
    resolve_method(thread, caller, handle.member_index);  // Throws the right error.
  }
  const Local name(thread, intern(thread, member.name));
  const Local type(thread, resolve_member_type(thread, caller, member.descriptor));
  return link_method_handle.call<Object*>(thread, caller.mirror(), static_cast<int32_t>(handle.kind), holder.mirror(),
                                          name, type);
}

/// Has the library run the bootstrap method of a dynamic constant or call site.
template <typename... Rest>
Object* bootstrap(Thread& thread, KnownMethod& linker, Class& caller, uint16_t index, const Rest&... rest) {
  const classfile::DynamicRef site = caller.pool().dynamic(index);
  const classfile::BootstrapMethod specifier = bootstrap_method(*caller.file, site.bootstrap_index);
  const Handle method(resolve_constant(thread, caller, specifier.method_handle));
  const Local name(thread, intern(thread, site.name));
  const Local type(thread, resolve_member_type(thread, caller, site.descriptor));
  const Local arguments(thread, make_array(thread, object_class.get(thread), specifier.arguments.size(), [&](size_t i) {
                          return resolve_constant(thread, caller, specifier.arguments[i])->get();
                        }));
  if (jdk().linkers_take_pool_index) {
    return linker.call<Object*>(thread, caller.mirror(), int32_t{index}, method, name, type, arguments, rest...);
  }
  return linker.call<Object*>(thread, caller.mirror(), method, name, type, arguments, rest...);
}

Object* make_constant(Thread& thread, Class& caller, uint16_t index) {
  const classfile::ConstantPool& pool = caller.pool();
  // A dynamic constant may be among its own arguments, and resolving those runs no Java code that would notice.
  if (thread.native_stack_low()) throw_stack_overflow(thread);
  switch (pool.tag(index)) {
    case Tag::Integer: return box(thread, BasicType::Int, to_bits(pool.integer(index)));
    case Tag::Float: return box(thread, BasicType::Float, to_bits(pool.float_value(index)));
    case Tag::Long: return box(thread, BasicType::Long, to_bits(pool.long_value(index)));
    case Tag::Double: return box(thread, BasicType::Double, to_bits(pool.double_value(index)));
    case Tag::String: return intern(thread, pool.string(index));
    case Tag::MethodType: return resolve_method_type(thread, &caller, pool.method_type(index));
    case Tag::MethodHandle: return make_method_handle(thread, caller, index);
    default: return bootstrap(thread, link_dynamic_constant, caller, index);
  }
}

/// `upcall` takes the array that receives the appendix, and returns the invoker's MemberName.
template <typename Upcall>
const LinkedCall& link_once(Thread& thread, Class& caller, std::atomic<uint32_t>& site, Upcall upcall) {
  return resolve_once<LinkedCall>(thread, caller, site, [&]() -> LinkedCall& {
    const Local appendix_box(thread, new_array_of(thread, object_class.get(thread), 1));
    Method& invoker = *expand<Method>(member_name_target.get(upcall(appendix_box)));
    caller.unit->depend_on(*invoker.holder->unit);
    initialise(thread, *invoker.holder);
    Object* appendix = element_at(appendix_box.array(), 0);
    return caller.unit->arena().make<LinkedCall>(&invoker, appendix ? caller.unit->add_root(appendix) : nullptr);
  });
}

}  // namespace

const Ref* resolve_constant(Thread& thread, Class& caller, uint16_t index) {
  if (caller.pool().tag(index) == Tag::Class) return resolve_class(thread, caller, index).mirror_root;
  return &resolve_once<Ref>(thread, caller, caller.resolved[index],
                            [&]() -> Ref& { return *caller.unit->add_root(make_constant(thread, caller, index)); });
}

Object* resolve_method_type(Thread& thread, Class* caller, std::string_view descriptor) {
  auto parameter = classfile::parameters(descriptor).begin();
  const Local parameters(
      thread, make_array(thread, class_class.get(thread), classfile::parameter_count(descriptor), [&](size_t /*i*/) {
        const std::string_view type = *parameter;
        ++parameter;
        return resolve_type(thread, caller, type);
      }));
  const Local result(thread, resolve_type(thread, caller, classfile::return_descriptor(descriptor)));
  return find_method_type.call<Object*>(thread, result, parameters);
}

const LinkedCall& link_call_site(Thread& thread, Class& caller, uint16_t index, std::atomic<uint32_t>& site) {
  return link_once(thread, caller, site, [&](Handle appendix_box) {
    return bootstrap(thread, link_dynamic_call, caller, index, appendix_box);
  });
}

const LinkedCall& link_polymorphic_call(Thread& thread, Class& caller, uint16_t index) {
  const Method& declaration = resolve_method(thread, caller, index);
  // The reference's own entry holds the declaration. Its name and type decide the linkage, so their entry holds that.
  return link_once(thread, caller, caller.resolved[caller.pool().second_u2(index)], [&](Handle appendix_box) {
    const Local name(thread, intern(thread, declaration.name));
    const Local type(thread, resolve_method_type(thread, &caller, caller.pool().member_ref(index).descriptor));
    return link_method.call<Object*>(thread, caller.mirror(),
                                     static_cast<int32_t>(classfile::ReferenceKind::InvokeVirtual),
                                     declaration.holder->mirror(), name, type, appendix_box);
  });
}

}  // namespace heddle::runtime
