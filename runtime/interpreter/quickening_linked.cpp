#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/constants.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/interpreter/site.hpp"
#include "runtime/interpreter/tracer.hpp"

namespace heddle::runtime {
namespace {

using classfile::Opcode;
using classfile::Tag;

constexpr std::string_view kIncompatible = "java/lang/IncompatibleClassChangeError";

void require_initialised(Quickening& site, Class& type) {
  initialise(site.thread, type);
  site.may_keep = type.is_initialised();
}

Op quicken_ldc(const Quickening& site) {
  const classfile::ConstantPool& pool = site.caller().pool();
  const uint16_t index = site.instruction.index;
  const BasicType type = value_type(pool.loadable_descriptor(index));
  if (type == BasicType::Object) {
    return site.emit(Op::ConstRef, site.instruction.length, resolve_constant(site.thread, site.caller(), index));
  }
  const bool is_wide = slot_count(type) == 2;
  // A float or a double has the same bytes as the integer constant of its size.
  const uint64_t bits = pool.tag(index) == Tag::Dynamic
                            ? unbox(resolve_constant(site.thread, site.caller(), index)->get())->bits
                        : is_wide ? to_bits(pool.long_value(index))
                                  : to_bits(pool.integer(index));
  if (is_wide) return site.emit(Op::ConstWide3, 0, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32));
  return site.emit(site.instruction.length == 2 ? Op::Const2 : Op::Const3, 0, static_cast<uint32_t>(bits));
}

Op read_op(const Field& field) {
  const bool is_static = field.is_static();
  switch (field.type()) {
    case BasicType::Boolean:
    case BasicType::Byte: return is_static ? Op::GetStaticByte : Op::GetFieldByte;
    case BasicType::Char: return is_static ? Op::GetStaticChar : Op::GetFieldChar;
    case BasicType::Short: return is_static ? Op::GetStaticShort : Op::GetFieldShort;
    case BasicType::Long:
    case BasicType::Double: return is_static ? Op::GetStaticWide : Op::GetFieldWide;
    default: return is_static ? Op::GetStatic : Op::GetField;
  }
}

Op write_op(const Field& field) {
  const bool is_static = field.is_static();
  // On x86-64 a volatile read is a plain load, and only a volatile write needs a fence.
  switch (field.is_volatile() ? BasicType::Void : field.type()) {
    case BasicType::Int:
    case BasicType::Float: return is_static ? Op::PutStatic : Op::PutField;
    case BasicType::Long:
    case BasicType::Double: return is_static ? Op::PutStaticWide : Op::PutFieldWide;
    case BasicType::Object: return is_static ? Op::PutStaticRef : Op::PutFieldRef;
    case BasicType::Boolean: return is_static ? Op::PutStaticBoolean : Op::PutFieldBoolean;
    default: return is_static ? Op::PutStaticAny : Op::PutFieldAny;
  }
}

void check_final_write(const Quickening& site, const Field& field) {
  const auto fail = [&](const std::string& culprit) {
    throw_new(site.thread, "java/lang/IllegalAccessError",
              "Update to {}static final field {}.{} attempted from a different {}", field.is_static() ? "" : "non-",
              external_name(*field.holder), field.name, culprit);
  };
  if (field.holder != &site.caller()) {
    fail(fmt::format("class ({}) than the field's declaring class", external_name(site.caller())));
  }
  const std::string_view initialiser = field.is_static() ? classfile::kInitializerName : classfile::kConstructorName;
  if (site.caller().file->major_version >= classfile::major_version_of(9) && site.method.name != initialiser) {
    fail(fmt::format("method ({}) than the initializer method {} ", site.method.name, initialiser));
  }
}

Class& named_class(const Quickening& site) {
  return resolve_class(site.thread, site.caller(), site.caller().pool().first_u2(site.instruction.index));
}

Op quicken_field(Quickening& site, bool is_static, bool writes) {
  const Field& field = resolve_field(site.thread, site.caller(), site.instruction.index);
  if (field.is_static() != is_static) {
    throw_new(site.thread, kIncompatible, "Expected {}static field {}.{}", is_static ? "" : "non-",
              external_name(named_class(site)), field.name);
  }
  if (writes && field.is_final()) check_final_write(site, field);
  if (is_static) require_initialised(site, *field.holder);
  return site.emit(writes ? write_op(field) : read_op(field), static_cast<uint32_t>(field.type()), field.offset,
                   field.holder->mirror_root);
}

/// The field that `method` does nothing but return, or null.
const Field* field_of_getter(const Method& method) {
  if (!method.is_interpreted() || method.is_synchronized() || method.argument_slots != 1) return nullptr;
  const classfile::Bytes bytecode = method.code().bytecode;
  if (bytecode.size() != 5 || Opcode{bytecode[0]} != Opcode::Aload0) return nullptr;
  const Field* field = own_field_at(method, 1);
  const bool returns = info(Opcode{bytecode[4]}).flow == classfile::Flow::Return;
  return field != nullptr && returns && field->type() == method.result ? field : nullptr;
}

/// A call, three bytes long, whose target does not depend on the receiver.
Op emit_bound_call(const Quickening& site, const Method& target) {
  if (target.is_leaf && watcher == nullptr) {
    return site.emit(target.is_static() ? Op::InvokeStaticLeaf : Op::InvokeDirectLeaf, target.argument_slots, &target,
                     slot_count(target.result));
  }
  if (target.is_static()) return site.emit(Op::InvokeStatic, target.argument_slots, &target);
  if (target.is_constructor() && target.holder->super == nullptr) return Op::InitObject;
  if (const Field* field = field_of_getter(target)) return site.emit(read_op(*field), 0, field->offset);
  return site.emit(Op::InvokeDirect, target.argument_slots, &target);
}

Op quicken_polymorphic(const Quickening& site, const Method& declaration) {
  const uint16_t index = site.instruction.index;
  const std::string_view descriptor = site.caller().pool().member_ref(index).descriptor;
  if (const Method* trampoline = trampoline_for(declaration, descriptor)) {
    return site.emit(Op::InvokeStatic, trampoline->argument_slots, trampoline);
  }
  return site.emit(Op::InvokePolymorphic, classfile::parameter_slots(descriptor) + 1,
                   &link_polymorphic_call(site.thread, site.caller(), index));
}

Op quicken_call(Quickening& site) {
  const Opcode opcode = site.instruction.opcode;
  Method& resolved = resolve_method(site.thread, site.caller(), site.instruction.index);
  Class& named = named_class(site);
  if (resolved.is_static() != (opcode == Opcode::Invokestatic)) {
    throw_new(site.thread, kIncompatible, "{} method '{}'",
              opcode == Opcode::Invokestatic    ? "Expected static"
              : opcode == Opcode::Invokevirtual ? "Expecting non-static"
                                                : "Expected instance not static",
              method_name(external_name(named), resolved.name, resolved.descriptor));
  }
  if (resolved.is_native() && find_polymorphic_method(*resolved.holder, resolved.name) != nullptr) {
    return quicken_polymorphic(site, resolved);
  }
  link(site.thread, *resolved.holder);

  if (opcode == Opcode::Invokestatic) {
    require_initialised(site, *resolved.holder);
    return emit_bound_call(site, resolved);
  }
  if (opcode == Opcode::Invokespecial) {
    const Method& target = select_special(site.thread, site.caller(), named, resolved);
    return must_check_special_receiver(site.caller(), target)
               ? site.emit(Op::InvokeSpecialInInterface, target.argument_slots, &target)
               : emit_bound_call(site, target);
  }
  const auto profile = [&] { return &site.caller().unit->arena().make<CallProfile>(&resolved); };
  if (opcode == Opcode::Invokeinterface) {
    if (!resolved.holder->is_interface() || resolved.is_private())
      return site.emit(Op::InvokeSelected, 5, profile(), &named);
    // Selection itself checks that the receiver implements the method's own interface.
    return site.emit(Op::InvokeInterface, resolved.argument_slots, profile(),
                     &named != resolved.holder ? &named : nullptr);
  }
  if (is_statically_bound(resolved)) return emit_bound_call(site, resolved);
  if (resolved.holder->is_interface()) return site.emit(Op::InvokeSelected, 3, profile(), nullptr);
  return site.emit(Op::InvokeVirtual, resolved.argument_slots, profile(), resolved.vtable_index);
}

Op quicken_dynamic_call(const Quickening& site) {
  // Each invokedynamic links apart from the others that name the same entry, so its state is in its own last cell.
  auto& state = *reinterpret_cast<std::atomic<uint32_t>*>(site.cell + 4);
  return site.emit(Op::InvokeDynamic, 0, &link_call_site(site.thread, site.caller(), site.instruction.index, state));
}

Op quicken_new(Quickening& site, Class& type) {
  if (type.is_abstract()) throw_new(site.thread, "java/lang/InstantiationError", "{}", external_name(type));
  if (type.kind == gc::ShapeKind::Extended)
    throw_new(site.thread, "java/lang/IllegalAccessError", "{}", external_name(type));
  require_initialised(site, type);
  return site.emit(Op::New, 0, &type, type.instance_size);
}

}  // namespace

const Field* own_field_at(const Method& method, uint32_t bci) {
  const classfile::Bytes bytecode = method.code().bytecode;
  if (Opcode{bytecode[bci]} != Opcode::Getfield || watcher != nullptr || tracer != nullptr) return nullptr;
  const Class& holder = *method.holder;
  const classfile::MemberRef member = holder.pool().member_ref(classfile::decode(bytecode, bci).index);
  if (holder.pool().class_name(member.class_index) != holder.file->name) return nullptr;
  const Field* field = holder.declared_field(member.name, member.descriptor);
  return field != nullptr && !field->is_static() ? field : nullptr;
}

Op quicken_linked(Quickening& site) {
  const classfile::Instruction& instruction = site.instruction;
  const auto type = [&]() -> Class& { return resolve_class(site.thread, site.caller(), instruction.index); };
  const auto emit_new_array = [&](Class& component) {
    return site.emit(Op::NewArray, instruction.length, &array_of(site.thread, component));
  };
  switch (instruction.opcode) {
    case Opcode::Ldc:
    case Opcode::LdcW:
    case Opcode::Ldc2W: return quicken_ldc(site);
    case Opcode::Getstatic: return quicken_field(site, true, false);
    case Opcode::Putstatic: return quicken_field(site, true, true);
    case Opcode::Getfield: return quicken_field(site, false, false);
    case Opcode::Putfield: return quicken_field(site, false, true);
    case Opcode::Invokevirtual:
    case Opcode::Invokespecial:
    case Opcode::Invokestatic:
    case Opcode::Invokeinterface: return quicken_call(site);
    case Opcode::Invokedynamic: return quicken_dynamic_call(site);
    case Opcode::New: return quicken_new(site, type());
    case Opcode::Newarray:
      return emit_new_array(primitive_class(classfile::newarray_element_type(instruction.constant)));
    case Opcode::Anewarray: return emit_new_array(type());
    case Opcode::Multianewarray: return site.emit(Op::NewMultiArray, instruction.constant, &type());
    case Opcode::Checkcast: return site.emit(Op::CheckCast, instruction.length, &type());
    case Opcode::Instanceof: return site.emit(Op::InstanceOf, instruction.length, &type());
    default: fatal(fmt::format("{} cannot be quickened", info(instruction.opcode).mnemonic));
  }
}

}  // namespace heddle::runtime
