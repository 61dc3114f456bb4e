// How classes relate in source code: inner classes, nests and sealed hierarchies.

#include <optional>
#include <vector>

#include "runtime/classes/access.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

using classfile::InnerClass;

/// Whether entry `index` of `holder`'s pool, or 0, stands for `type`. Loads no class of another name.
bool refers_to(Thread& thread, Class& holder, uint16_t index, const Class& type) {
  if (index == holder.file->this_class) return &holder == &type;
  return index != 0 && holder.pool().class_name(index) == type.name && &resolve_class(thread, holder, index) == &type;
}

/// What `type`'s InnerClasses attribute says of `type` itself.
std::optional<InnerClass> own_entry(Thread& thread, Class& type) {
  if (type.file == nullptr) return std::nullopt;
  for (const InnerClass& entry : classfile::inner_classes(*type.file)) {
    if (refers_to(thread, type, entry.inner_class, type)) return entry;
  }
  return std::nullopt;
}

/// Throws unless `outer` lists `inner` too: as its member, or else as a local or anonymous class.
void check_agreement(Thread& thread, Class& outer, const Class& inner, bool is_member) {
  if (outer.file != nullptr) {
    for (const InnerClass& entry : classfile::inner_classes(*outer.file)) {
      const bool same_role = is_member ? refers_to(thread, outer, entry.outer_class, outer) : entry.outer_class == 0;
      if (same_role && refers_to(thread, outer, entry.inner_class, inner)) return;
    }
  }
  throw_new(thread, "java/lang/IncompatibleClassChangeError", "{} and {} disagree on InnerClasses attribute",
            external_name(outer), external_name(inner));
}

Class* declaring_class(Thread& thread, Class& type) {
  const std::optional<InnerClass> entry = own_entry(thread, type);
  if (!entry) return nullptr;
  if (entry->outer_class != 0) {
    Class& outer = resolve_class(thread, type, entry->outer_class);
    check_agreement(thread, outer, type, true);
    return &outer;
  }
  if (const auto enclosing = classfile::enclosing_method(*type.file)) {
    check_agreement(thread, resolve_class(thread, type, enclosing->class_index), type, false);
  }
  return nullptr;
}

Array* declared_classes(Thread& thread, Class& type) {
  std::vector<Class*> members;
  if (type.file != nullptr) {
    for (const InnerClass& entry : classfile::inner_classes(*type.file)) {
      if (refers_to(thread, type, entry.outer_class, type)) {
        members.push_back(&resolve_class(thread, type, entry.inner_class));
      }
    }
  }
  return mirror_array(thread, members);
}

Object* simple_binary_name(Thread& thread, Class& type) {
  const std::optional<InnerClass> entry = own_entry(thread, type);
  return entry && entry->name_index != 0 ? intern(thread, type.pool().utf8(entry->name_index)) : nullptr;
}

/// The class, the method's name and its descriptor.
Array* enclosing_method(Thread& thread, Class& type) {
  const auto enclosing = type.file == nullptr ? std::nullopt : classfile::enclosing_method(*type.file);
  if (!enclosing) return nullptr;
  const Local result(thread, new_array_of(thread, object_class.get(thread), 3));
  set_element(result, 0, resolve_class(thread, type, enclosing->class_index).mirror().get());
  if (enclosing->name_and_type_index != 0) {
    const classfile::NameAndType method = type.pool().name_and_type(enclosing->name_and_type_index);
    set_element(result, 1, new_string(thread, method.name));
    set_element(result, 2, new_string(thread, method.descriptor));
  }
  return result.array();
}

/// Resolves `indices` in `holder`'s pool, leaving out arrays and the classes that fail to load.
std::vector<Class*> loadable_classes(Thread& thread, Class& holder, const std::vector<uint16_t>& indices) {
  std::vector<Class*> classes;
  for (const uint16_t index : indices) {
    Class* type = nullptr;
    if (attempt([&] { type = &resolve_class(thread, holder, index); })) {
      if (!type->is_array()) classes.push_back(type);
    } else if (pending_is(thread, "java/lang/VirtualMachineError")) {
      throw JavaException{};
    } else {
      take_exception(thread);
    }
  }
  return classes;
}

Class* nest_host(Thread& thread, Class& type) { return &nest_host_of(thread, type); }

Array* nest_members(Thread& thread, Class& type) {
  Class& host = nest_host_of(thread, type);
  std::vector<Class*> members{&host};
  for (Class* member : loadable_classes(thread, host, classfile::nest_members(*host.file))) {
    if (&nest_host_of(thread, *member) == &host) members.push_back(member);
  }
  return mirror_array(thread, members);
}

bool are_nest_mates(Thread& thread, Class& first, Class& second) {
  const Class& host = nest_host_of(thread, first);
  return &host == &nest_host_of(thread, second);
}

Array* permitted_subclasses(Thread& thread, Class& type) {
  const auto permitted = type.file == nullptr ? std::nullopt : classfile::permitted_subclasses(*type.file);
  return permitted ? mirror_array(thread, loadable_classes(thread, type, *permitted)) : nullptr;
}

}  // namespace

void add_nesting_natives() {
  add_natives("java/lang/Class", {
                                     native<declaring_class>("getDeclaringClass0"),
                                     native<declared_classes>("getDeclaredClasses0"),
                                     native<simple_binary_name>("getSimpleBinaryName0"),
                                     native<enclosing_method>("getEnclosingMethod0"),
                                     native<nest_host>("getNestHost0"),
                                     native<nest_members>("getNestMembers0"),
                                     native<permitted_subclasses>("getPermittedSubclasses0"),
                                 });
  add_natives("jdk/internal/reflect/Reflection", {native<are_nest_mates>("areNestMates")});
}

}  // namespace heddle::runtime
