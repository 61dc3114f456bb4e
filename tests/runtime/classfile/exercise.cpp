#include "tests/runtime/classfile/exercise.hpp"

#include <fmt/core.h>

#include "runtime/classfile/annotations.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/flow/reference_maps.hpp"
#include "runtime/classfile/module_descriptor.hpp"
#include "runtime/classfile/verification/typing_rules.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {
namespace {

void decode_common(const ConstantPool& pool, Attributes attributes) {
  signature(pool, attributes);
  has_annotation(pool, attributes, "Ljava/lang/Deprecated;");
  for (const Attribute& attribute : attributes) {
    switch (attribute.kind) {
      case AttributeKind::RuntimeVisibleAnnotations:
      case AttributeKind::RuntimeInvisibleAnnotations: decode_annotations(pool, attribute); break;
      case AttributeKind::RuntimeVisibleParameterAnnotations:
      case AttributeKind::RuntimeInvisibleParameterAnnotations: decode_parameter_annotations(pool, attribute); break;
      case AttributeKind::RuntimeVisibleTypeAnnotations:
      case AttributeKind::RuntimeInvisibleTypeAnnotations: decode_type_annotations(pool, attribute); break;
      case AttributeKind::AnnotationDefault: decode_annotation_default(pool, attribute); break;
      default: break;
    }
  }
}

/// Runs the decoders that check their own input, and so may throw `FormatError`.
void decode_unchecked_attributes(const ClassFile& file) {
  decode_common(file.pool, file.attributes);
  for (const Member& field : file.fields) decode_common(file.pool, field.attributes);
  for (const Member& method : file.methods) {
    decode_common(file.pool, method.attributes);
    if (method.code != nullptr) decode_common(file.pool, method.code->attributes);
  }
  for (const RecordComponent& component : record_components(file).value_or(std::vector<RecordComponent>())) {
    decode_common(file.pool, component.attributes);
  }
  if ((file.access & kAccModule) != 0) decode_module(file);
}

void decode_checked_attributes(const ClassFile& file) {
  const auto require_class = [&](uint16_t index) {
    if (file.pool.tag(index) != Tag::Class) throw std::logic_error("a decoder gave a bad class index");
  };
  source_file(file);
  source_debug_extension(file);
  record_components(file);
  permitted_subclasses(file);
  bootstrap_methods(file);
  for (size_t i = 0; i < file.pool.size(); ++i) {
    if (file.pool.tag(i) == Tag::InvokeDynamic) bootstrap_method(file, file.pool.dynamic(i).bootstrap_index);
  }
  if (const auto enclosing = enclosing_method(file)) require_class(enclosing->class_index);
  for (const InnerClass& inner : inner_classes(file)) require_class(inner.inner_class);
  for (const uint16_t index : nest_members(file)) require_class(index);
  for (const Member& field : file.fields) constant_value(field);
  for (const Member& method : file.methods) {
    for (const uint16_t index : declared_exceptions(method)) require_class(index);
    method_parameters(method);
    if (method.code == nullptr) continue;
    line_numbers(*method.code);
    local_variables(file.pool, *method.code);
    local_variable_types(file.pool, *method.code);
  }
}

/// Analysis takes time and memory in proportion to a frame's size, which mutation tends to make enormous.
bool has_huge_frame(const ClassFile& file) {
  return std::any_of(file.methods.begin(), file.methods.end(), [](const Member& method) {
    return method.code != nullptr && method.code->max_locals + method.code->max_stack > 2000;
  });
}

}  // namespace

Outcome exercise(Bytes bytes) {
  std::pmr::monotonic_buffer_resource arena;
  const ClassFile* file = nullptr;
  try {
    file = &read_class(bytes, arena, {.enable_preview = true, .allow_module = true});
  } catch (const FormatError&) {
    return Outcome::Malformed;
  }
  decode_checked_attributes(*file);
  if (has_huge_frame(*file)) return Outcome::Unverifiable;

  static JdkHierarchy hierarchy;
  try {
    decode_unchecked_attributes(*file);
    hierarchy.verify(*file);
  } catch (const FormatError&) {
    return Outcome::Malformed;
  } catch (const VerifyError&) {
    return Outcome::Unverifiable;
  } catch (const JdkHierarchy::NotFound&) {
    return Outcome::Unverifiable;
  }
  for (const Member& method : file->methods) {
    if (method.code != nullptr && !ReferenceMaps(*file, method, arena).is_reachable(0)) {
      throw std::logic_error("a method's entry has no reference map");
    }
  }
  return Outcome::Accepted;
}

void compare_maps_with_inference(const ClassFile& file, ClassHierarchy& hierarchy) {
  std::pmr::monotonic_buffer_resource arena;
  TypeTable types(file, hierarchy);
  std::vector<uint32_t> mapped;
  std::vector<uint32_t> inferred;
  for (const Member& method : file.methods) {
    if (method.code == nullptr) continue;
    TypingRules rules(file, method, types);
    TypeFlow flow(*method.code, rules);
    flow.solve(rules.entry_frame());
    const ReferenceMaps maps(file, method, arena);
    const std::vector<uint32_t> locals(method.code->max_locals);
    const std::vector<uint32_t> stack(method.code->max_stack);
    flow.for_each_frame([&](uint32_t bci, const Frame& frame) {
      mapped.clear();
      inferred.clear();
      maps.for_each_reference(bci, locals, stack, [&](uint32_t slot) { mapped.push_back(slot); });
      for (uint32_t slot = 0; slot < locals.size() + frame.stack.size(); ++slot) {
        const Type type = slot < locals.size() ? frame.locals[slot] : frame.stack[slot - locals.size()];
        if (type.is_reference()) inferred.push_back(slot);
      }
      if (mapped != inferred || maps.stack_depth(bci) != frame.stack.size()) {
        throw std::logic_error(fmt::format("wrong reference map for {}{} at {}", method.name, method.descriptor, bci));
      }
    });
  }
}

}  // namespace heddle::classfile
