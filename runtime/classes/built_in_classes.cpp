// The classes that have no class file: primitive types and arrays.

#include <array>
#include <bit>

#include "runtime/classes/host.hpp"
#include "runtime/classes/layout.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::runtime {
namespace {

constexpr std::pair<BasicType, std::string_view> kPrimitives[] = {
    {BasicType::Boolean, "boolean"}, {BasicType::Byte, "byte"},     {BasicType::Char, "char"},
    {BasicType::Short, "short"},     {BasicType::Int, "int"},       {BasicType::Long, "long"},
    {BasicType::Float, "float"},     {BasicType::Double, "double"}, {BasicType::Void, "void"},
};

/// By descriptor character.
HEDDLE_SAVED std::array<Class*, 'Z' + 1> primitives{};

/// `model` gives the loader, the package and the visibility.
Class& make_class(const Class& model, std::string_view name) {
  auto& type = model.unit->arena().make<Class>();
  type.name = name;
  type.loader = model.loader;
  type.unit = model.unit;
  type.owner = model.owner;
  type.package = model.package;
  type.access = (model.access & classfile::kAccPublic) | classfile::kAccFinal | classfile::kAccAbstract;
  type.nest_host = &type;
  type.state = ClassState::Initialised;
  return type;
}

Class& create_array_class(Mutator& self, Class& component) {
  Loader& boot = boot_loader();
  Arena& arena = component.unit->arena();
  Class& type = make_class(component, arena.copy(fmt::format("[{}", descriptor_of(component))));
  type.kind = component.is_primitive() ? gc::ShapeKind::PrimitiveArray : gc::ShapeKind::ReferenceArray;
  type.element_shift = std::countr_zero(size_of(component.basic_type));
  type.component = &component;
  type.super = &load_class(self, boot, classfile::kObjectName);
  link(self, *type.super);
  type.vtable = type.super->vtable;
  type.interfaces = arena.make_array<Class*>(2);
  type.interfaces[0] = &load_class(self, boot, "java/lang/Cloneable");
  type.interfaces[1] = &load_class(self, boot, "java/io/Serializable");
  lay_out_supertypes(type);
  create_mirror(self, type, {});
  type.unit->add_class(type);
  return type;
}

}  // namespace

Class& array_of(Mutator& self, Class& component) {
  Class* known = component.array_class.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  const Local keep_component(self, component.mirror().get());
  Class& created = create_array_class(self, component);
  return component.array_class.compare_exchange_strong(known, &created) ? created : *known;
}

Class& primitive_class(BasicType type) { return *primitives[static_cast<size_t>(type)]; }

void create_primitive_classes(Mutator& self) {
  const Class& object = load_class(self, boot_loader(), classfile::kObjectName);
  for (const auto& [basic_type, name] : kPrimitives) {
    Class& type = make_class(object, object.unit->arena().copy(name));
    type.basic_type = basic_type;
    create_mirror(self, type, {});
    primitives[static_cast<size_t>(basic_type)] = &type;
  }
}

}  // namespace heddle::runtime
