#include "runtime/jdk/reflection/members.hpp"

#include <vector>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/conversions.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

using classfile::AttributeKind;

/// Field, Method or Constructor, which have the same two fields at different offsets.
struct Reflector {
  constexpr explicit Reflector(std::string_view name)
      : type(name), constructor(name, "<init>"), holder(name, "clazz"), slot(name, "slot") {}

  KnownClass type;
  KnownMethod constructor;
  KnownField<Object*> holder;
  KnownField<int32_t> slot;
};

constinit Reflector field_reflector{"java/lang/reflect/Field"};
constinit Reflector method_reflector{"java/lang/reflect/Method"};
constinit Reflector constructor_reflector{"java/lang/reflect/Constructor"};

constinit KnownClass parameter_class{"java/lang/reflect/Parameter"};
constinit KnownMethod parameter_constructor{"java/lang/reflect/Parameter", "<init>"};

constexpr std::string_view kComponent = "java/lang/reflect/RecordComponent";
constinit KnownClass component_class{kComponent};
constinit KnownField<Object*> component_holder{kComponent, "clazz"};
constinit KnownField<Object*> component_name{kComponent, "name"};
constinit KnownField<Object*> component_type{kComponent, "type"};
constinit KnownField<Object*> component_accessor{kComponent, "accessor"};
constinit KnownField<Object*> component_signature{kComponent, "signature"};
constinit KnownField<Array*> component_annotations{kComponent, "annotations"};
constinit KnownField<Array*> component_type_annotations{kComponent, "typeAnnotations"};

Array* parameter_types(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  for (const std::string_view descriptor : classfile::parameters(method.descriptor)) {
    types.push_back(&load_type(thread, *method.holder->loader, descriptor));
  }
  return mirror_array(thread, types);
}

Array* exception_types(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  for (const uint16_t index : classfile::declared_exceptions(*method.declaration)) {
    types.push_back(&load_class(thread, *method.holder->loader, method.holder->pool().class_name(index)));
  }
  return mirror_array(thread, types);
}

Array* declared_fields(Thread& thread, Class& type, bool public_only) {
  std::vector<Field*> fields;
  if (type.file != nullptr) link(thread, type);
  for (Field& field : type.fields) {
    if (!field.is_injected() && (!public_only || field.is_public())) fields.push_back(&field);
  }
  return make_array(thread, field_reflector.type.get(thread), fields.size(),
                    [&](size_t i) { return reflect_field(thread, *fields[i]); });
}

template <bool Constructors>
Array* declared_methods(Thread& thread, Class& type, bool public_only) {
  std::vector<Method*> methods;
  if (type.file != nullptr) link(thread, type);
  for (Method& method : type.methods) {
    if (method.is_constructor() != Constructors || method.name == classfile::kInitializerName) continue;
    if (!public_only || method.is_public()) methods.push_back(&method);
  }
  Reflector& reflector = Constructors ? constructor_reflector : method_reflector;
  return make_array(thread, reflector.type.get(thread), methods.size(),
                    [&](size_t i) { return reflect_method(thread, *methods[i]); });
}

Object* reflect_component(Thread& thread, Class& record, const classfile::RecordComponent& component) {
  const Local object(thread, new_instance(thread, component_class.get(thread)));
  component_holder.set(object, record.mirror().get());
  component_name.set(object, intern(thread, component.name));
  component_type.set(object, load_type(thread, *record.loader, component.descriptor).mirror().get());
  if (Method* accessor = find_method(record, component.name, fmt::format("(){}", component.descriptor))) {
    component_accessor.set(object, reflect_method(thread, *accessor));
  }
  component_signature.set(object, generic_signature(thread, record, component.attributes));
  component_annotations.set(object,
                            attribute_bytes(thread, component.attributes, AttributeKind::RuntimeVisibleAnnotations));
  component_type_annotations.set(
      object, attribute_bytes(thread, component.attributes, AttributeKind::RuntimeVisibleTypeAnnotations));
  return object.get();
}

Array* record_components(Thread& thread, Class& type) {
  if (type.file == nullptr) return nullptr;
  const auto components = classfile::record_components(*type.file);
  if (!components) return nullptr;
  return make_array(thread, component_class.get(thread), components->size(),
                    [&](size_t i) { return reflect_component(thread, type, (*components)[i]); });
}

Array* parameters_of(Thread& thread, Handle executable) {
  const Method& method = reflected_method(executable.get());
  const auto parameters = classfile::method_parameters(*method.declaration);
  if (!parameters) return nullptr;
  return make_array(thread, parameter_class.get(thread), parameters->size(), [&](size_t i) {
    const classfile::MethodParameter parameter = (*parameters)[i];
    Local name(thread);
    if (parameter.name_index != 0) {
      check_constant(thread, *method.holder, parameter.name_index, {classfile::Tag::Utf8});
      name.set(new_string(thread, method.holder->pool().utf8(parameter.name_index)));
    }
    return parameter_constructor.construct(thread, name, parameter.access, executable, static_cast<int32_t>(i));
  });
}

template <auto Reflected>
Array* type_annotations(Thread& thread, Object* member) {
  return attribute_bytes(thread, Reflected(member).declaration->attributes,
                         AttributeKind::RuntimeVisibleTypeAnnotations);
}

template <bool Static>
Field& field_for_unsafe(Thread& thread, Handle reflected) {
  Field& field = reflected_field(require_non_null(thread, reflected).get());
  if (field.is_static() != Static) throw_new(thread, "java/lang/IllegalArgumentException");
  return field;
}

template <bool Static>
int64_t field_offset(Thread& thread, Handle /*unsafe*/, Handle field) {
  return field_for_unsafe<Static>(thread, field).offset;
}

Class* static_field_base(Thread& thread, Handle /*unsafe*/, Handle field) {
  return field_for_unsafe<true>(thread, field).holder;
}

int64_t named_field_offset(Thread& thread, Handle /*unsafe*/, Class& type, Handle name) {
  const Field* field = type.declared_field(to_modified_utf8(require_non_null(thread, name).get()));
  if (field == nullptr || field->is_injected()) throw_new(thread, "java/lang/InternalError");
  return field->offset;
}

bool has_static_initialiser(Thread& thread, Class& type) {
  if (type.file == nullptr) return false;
  initialise(thread, type);  // A side effect of the JNI look-up that the JDK's own version makes.
  return type.declared_method(classfile::kInitializerName, "()V") != nullptr;
}

}  // namespace

Field& reflected_field(Object* field) {
  return mirrored_class(field_reflector.holder.get(field)).fields[field_reflector.slot.get(field)];
}

Method& reflected_method(Object* method_or_constructor) {
  Reflector& reflector =
      method_reflector.type.is_instance(method_or_constructor) ? method_reflector : constructor_reflector;
  return mirrored_class(reflector.holder.get(method_or_constructor)).methods[reflector.slot.get(method_or_constructor)];
}

Object* reflect_field(Thread& thread, Field& field) {
  const Class& holder = *field.holder;
  const classfile::Attributes attributes = field.declaration->attributes;
  const Class& type = load_type(thread, *holder.loader, field.descriptor);
  const Local name(thread, intern(thread, field.name));
  const Local signature(thread, generic_signature(thread, holder, attributes));
  const Local annotations(thread, attribute_bytes(thread, attributes, AttributeKind::RuntimeVisibleAnnotations));
  const auto slot = static_cast<int32_t>(&field - holder.fields.data());
  return field_reflector.constructor.construct(thread, holder.mirror(), name, type.mirror(), field.access,
                                               field.is_trusted_final(), slot, signature, annotations);
}

Object* reflect_method(Thread& thread, Method& method) {
  const Class& holder = *method.holder;
  const classfile::Attributes attributes = method.declaration->attributes;
  const Local parameters(thread, parameter_types(thread, method));
  const Class& result = load_type(thread, *holder.loader, classfile::return_descriptor(method.descriptor));
  const Local exceptions(thread, exception_types(thread, method));
  const Local signature(thread, generic_signature(thread, holder, attributes));
  const Local annotations(thread, attribute_bytes(thread, attributes, AttributeKind::RuntimeVisibleAnnotations));
  const Local parameter_annotations(
      thread, attribute_bytes(thread, attributes, AttributeKind::RuntimeVisibleParameterAnnotations));
  const auto slot = static_cast<int32_t>(method.index());
  if (method.is_constructor()) {
    return constructor_reflector.constructor.construct(thread, holder.mirror(), parameters, exceptions, method.access,
                                                       slot, signature, annotations, parameter_annotations);
  }
  const Local name(thread, intern(thread, method.name));
  const Local default_value(thread, attribute_bytes(thread, attributes, AttributeKind::AnnotationDefault));
  return method_reflector.constructor.construct(thread, holder.mirror(), name, parameters, result.mirror(), exceptions,
                                                method.access, slot, signature, annotations, parameter_annotations,
                                                default_value);
}

void add_member_natives() {
  add_natives("java/lang/Class", {
                                     native<declared_fields>("getDeclaredFields0"),
                                     native<declared_methods<false>>("getDeclaredMethods0"),
                                     native<declared_methods<true>>("getDeclaredConstructors0"),
                                     native<record_components>("getRecordComponents0"),
                                 });
  add_natives("java/lang/reflect/Executable", {
                                                  native<parameters_of>("getParameters0"),
                                                  native<type_annotations<reflected_method>>("getTypeAnnotationBytes0"),
                                              });
  add_natives("java/lang/reflect/Field", {native<type_annotations<reflected_field>>("getTypeAnnotationBytes0")});
  add_natives("jdk/internal/misc/Unsafe", {
                                              native<field_offset<false>>("objectFieldOffset0"),
                                              native<named_field_offset>("objectFieldOffset1"),
                                              native<field_offset<true>>("staticFieldOffset0"),
                                              native<static_field_base>("staticFieldBase0"),
                                          });
  add_natives("java/io/ObjectStreamClass",
              {nothing("initNative"), native<has_static_initialiser>("hasStaticInitializer")});
}

}  // namespace heddle::runtime
