#include "runtime/classes/layout.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "runtime/classes/loader.hpp"
#include "runtime/classfile/annotations.hpp"
#include "runtime/classfile/opcode_table.hpp"

namespace heddle::runtime {
namespace {

/// A field that the VM adds to a class of the boot loader, unless this JDK declares it.
struct Injection {
  std::string_view class_name;
  std::string_view name;
  std::string_view descriptor;
  /// If not empty, a field that marks the JDKs in which this one is needed.
  std::string_view beside = {};
};

constexpr std::string_view kObject = "Ljava/lang/Object;";

// Most numbers are pointers to the VM's own structures, and each vmToken is the token of a Unit.
constexpr Injection kInjections[] = {
    {"java/lang/Class", "vmClass", "I"},
    {"java/lang/Class", "vmModifiers", "I"},
    {"java/lang/Class", "vmToken", kObject},
    {"java/lang/Class", "protectionDomain", kObject},
    {"java/lang/Class", "signers", kObject},
    {"java/lang/ClassLoader", "vmLoader", "J"},
    {"java/lang/ClassLoader", "vmToken", kObject},
    {"java/lang/Module", "vmModule", "J"},
    {"java/lang/Thread", "vmGroupIndex", "I", "group"},
    {"java/lang/Thread", "vmOlder", kObject, "group"},
    {"java/lang/Thread", "vmYounger", kObject, "group"},
    {"java/lang/ThreadGroup", "vmOldest", kObject, "threads"},
    {"java/lang/invoke/MemberName", "vmTarget", "I"},
    {"java/lang/invoke/ResolvedMethodName", "vmTarget", "I"},
    {"java/lang/invoke/ResolvedMethodName", "vmholder", kObject},
};

constexpr std::pair<std::string_view, gc::ShapeKind> kSpecialShapes[] = {
    {"java/lang/Class", gc::ShapeKind::Extended},
    {"java/lang/ref/SoftReference", gc::ShapeKind::Soft},
    {"java/lang/ref/WeakReference", gc::ShapeKind::Weak},
    {"java/lang/ref/FinalReference", gc::ShapeKind::Final},
    {"java/lang/ref/PhantomReference", gc::ShapeKind::Phantom},
};

Member member_of(Class& holder, const classfile::Member& declaration) {
  return {&holder, declaration.name, declaration.descriptor, &declaration, declaration.access};
}

void make_fields(Class& type) {
  Arena& arena = type.unit->arena();
  std::vector<Field> fields;
  fields.reserve(type.file->fields.size());
  for (const classfile::Member& declaration : type.file->fields) fields.push_back({member_of(type, declaration)});
  const auto declares = [&](std::string_view name) {
    return std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.name == name; });
  };
  for (const Injection& injection : kInjections) {
    if (injection.class_name != type.name || !type.loader->is_boot()) continue;
    if (declares(injection.name) || !(injection.beside.empty() || declares(injection.beside))) continue;
    fields.push_back(
        {{&type, arena.copy(injection.name), arena.copy(injection.descriptor), nullptr, classfile::kAccPrivate}});
  }
  type.fields = arena.copy<Field>(fields);
}

/// Which bytes of an object are taken.
class Occupancy {
 public:
  explicit Occupancy(uint32_t start) : first_free_(start), taken_(start, true) {}

  uint32_t end() const { return static_cast<uint32_t>(taken_.size()); }

  void take(const Field& field) {
    const uint32_t size = size_of(field.type());
    taken_.resize(std::max(end(), field.offset + size));
    std::fill_n(taken_.begin() + field.offset, size, true);
  }

  /// Gives each field the first free place: primitives by falling size, and then references. That is HotSpot's order,
  /// on which libraries rely when they reach a hidden field through Unsafe.
  void place(std::vector<Field*> fields) {
    const auto rank = [](const Field* field) {
      return field->type() == BasicType::Object ? 0 : size_of(field->type());
    };
    std::ranges::stable_sort(fields, std::greater(), rank);
    uint32_t size = 0;
    uint32_t offset = 0;
    for (Field* field : fields) {
      if (std::exchange(size, size_of(field->type())) != size_of(field->type()))
        offset = gc::align_up(first_free_, size);
      while (!is_free(offset, size)) offset += size;
      field->offset = offset;
      take(*field);
    }
  }

 private:
  bool is_free(uint32_t offset, uint32_t size) const {
    for (uint32_t at = offset; at < std::min(offset + size, end()); at++) {
      if (taken_[at]) return false;
    }
    return true;
  }

  uint32_t first_free_;
  std::vector<bool> taken_;
};

void lay_out_instance(Class& type) {
  std::vector<Field*> own;
  for (Field& field : type.fields) {
    if (!field.is_static()) own.push_back(&field);
  }
  Occupancy occupancy(Object::kHeaderSize);
  for (const Class* super = type.super; super != nullptr && super->fields_end > Object::kHeaderSize;
       super = super->super) {
    for (const Field& field : super->fields) {
      if (!field.is_static()) occupancy.take(field);
    }
  }
  occupancy.place(own);
  type.fields_end = occupancy.end();
  type.instance_size = gc::align_up(type.fields_end);

  std::vector<uint32_t> references;
  if (type.super != nullptr) {
    type.kind = type.super->kind;
    references.assign(type.super->reference_offsets.begin(), type.super->reference_offsets.end());
  }
  for (const auto& [name, kind] : kSpecialShapes) {
    if (name != type.name || !type.loader->is_boot()) continue;
    type.kind = kind;
    if (type.is_reference()) std::erase(references, type.super->declared_field("referent")->offset);
  }
  for (const Field* field : own) {
    if (field->type() == BasicType::Object) references.push_back(field->offset);
  }
  std::ranges::sort(references);
  type.reference_offsets = type.unit->arena().copy<uint32_t>(references);
}

/// The offsets count from the mirror's tail, references first, until the mirror is made.
void lay_out_statics(Class& type) {
  std::vector<Field*> primitives;
  for (Field& field : type.fields) {
    if (!field.is_static()) continue;
    if (field.type() == BasicType::Object) {
      field.offset = type.static_reference_count++ * sizeof(Ref);
    } else {
      primitives.push_back(&field);
    }
  }
  const uint32_t references_end = type.static_reference_count * sizeof(Ref);
  Occupancy occupancy(references_end);
  occupancy.place(std::move(primitives));
  type.static_raw_bytes = occupancy.end() - references_end;
}

void make_methods(Class& type) {
  type.methods = type.unit->arena().make_array<Method>(type.file->methods.size());
  type.has_finalizer = type.super != nullptr && type.super->has_finalizer;
  for (Method& method : type.methods) {
    const classfile::Member& declaration = type.file->methods[&method - type.methods.data()];
    static_cast<Member&>(method) = member_of(type, declaration);
    method.argument_slots = classfile::parameter_slots(method.descriptor) + (method.is_static() ? 0 : 1);
    method.max_locals = std::max(method.argument_slots, declaration.code ? declaration.code->max_locals : uint16_t{0});
    method.result = value_type(classfile::return_descriptor(method.descriptor));
    method.wide_arguments = wide_arguments_of(method.descriptor, method.is_static());
    method.hash = signature_hash(method.name, method.descriptor);

    const auto annotated = [&](std::string_view descriptor) {
      return type.loader->is_privileged() && has_annotation(type.pool(), declaration.attributes, descriptor);
    };
    method.is_hidden = type.is_hidden || annotated("Ljdk/internal/vm/annotation/Hidden;");
    method.is_caller_sensitive = annotated("Ljdk/internal/reflect/CallerSensitive;");

    if (method.name == "finalize" && method.descriptor == "()V" && !method.is_static()) {
      type.has_finalizer =
          declaration.code == nullptr || classfile::Opcode{declaration.code->bytecode[0]} != classfile::Opcode::Return;
    }
  }
}

}  // namespace

void lay_out_members(Class& type) {
  make_fields(type);
  lay_out_instance(type);
  lay_out_statics(type);
  make_methods(type);
}

void lay_out_supertypes(Class& type) {
  if (type.super != nullptr) type.display = type.super->display;
  const unsigned depth = type.super != nullptr ? type.super->display_index + 1 : 0;
  if (!type.is_interface() && !type.is_array() && depth < Class::kDisplaySize) {
    type.display_index = depth;
    type.display[depth] = type.word();
  }

  std::vector<InterfaceEntry> all;
  const auto add = [&](Class* interface) {
    const auto same = [&](const InterfaceEntry& entry) { return entry.interface == interface; };
    if (std::none_of(all.begin(), all.end(), same)) all.push_back({interface});
  };
  const auto add_inherited = [&](const Class& from) {
    for (const InterfaceEntry& entry : from.all_interfaces) add(entry.interface);
  };
  for (Class* interface : type.interfaces) {
    add(interface);
    add_inherited(*interface);
  }
  if (type.super != nullptr) add_inherited(*type.super);
  type.all_interfaces = type.unit->arena().copy<InterfaceEntry>(all);
}

}  // namespace heddle::runtime
