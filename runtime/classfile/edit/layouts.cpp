#include "runtime/classfile/edit/layouts.hpp"

#include <algorithm>

namespace heddle::classfile {
namespace {

using Kind = Part::Kind;
using enum Layout::Rows;

constexpr Part constant(Tag tag, std::string_view keyword = {}) { return {Kind::Constant, keyword, tag}; }
constexpr Part flags(FlagSet set) { return {.kind = Kind::Flags, .flags = set}; }
constexpr Part choice(const Alternative* alternatives, std::string_view keyword = {}) {
  return {.kind = Kind::Choice, .keyword = keyword, .alternatives = alternatives};
}
constexpr Part list(std::span<const Part> row, std::string_view keyword = {}, Kind kind = Kind::List) {
  return {.kind = kind, .keyword = keyword, .parts = row};
}
constexpr Part optional(Part part) {
  part.optional = true;
  return part;
}

constexpr Part kName = constant(Tag::Utf8);
constexpr Part kFrom{Kind::Label, "from"};
constexpr Part kTo{Kind::End, "to"};
constexpr Part kSlot{Kind::U2, "slot"};
constexpr Part kVersion = optional({Kind::Quoted, "version", Tag::Utf8});

constexpr Part kOneName[] = {kName};
constexpr Part kTwoNames[] = {kName, kName};
constexpr Part kOneText[] = {{Kind::Quoted, {}, Tag::Utf8}};
constexpr Part kOneClass[] = {constant(Tag::Class)};
constexpr Part kOneModule[] = {constant(Tag::Module)};
constexpr Part kOnePackage[] = {constant(Tag::Package)};
constexpr Part kOneInt[] = {constant(Tag::Integer)};
constexpr Part kOneLong[] = {constant(Tag::Long)};
constexpr Part kOneFloat[] = {constant(Tag::Float)};
constexpr Part kOneDouble[] = {constant(Tag::Double)};
constexpr Part kOneBoolean[] = {{Kind::Boolean, {}, Tag::Integer}};
constexpr Part kOneLiteral[] = {constant(Tag::Unusable)};
constexpr Part kOneU1[] = {{Kind::U1}};
constexpr Part kOneU2[] = {{Kind::U2}};
constexpr Part kOneZero[] = {{Kind::Zero}};
constexpr Part kOneLabel[] = {{Kind::Label}};
constexpr Part kRest[] = {{Kind::Rest}};

// Annotations (JVMS 4.7.16).
extern const Alternative kElementValues[14];
constexpr Part kElementValue[] = {choice(kElementValues)};
constexpr Part kElement[] = {kName, choice(kElementValues, "=")};
constexpr Part kAnnotation[] = {kName, optional(list(kElement))};
constexpr Part kAnnotations[] = {list(kAnnotation)};
constexpr Part kArray[] = {list(kElementValue)};
constexpr Alternative kElementValues[14] = {
    {'B', "byte", kOneInt},        {'C', "char", kOneInt},
    {'S', "short", kOneInt},       {'I', "int", kOneInt},
    {'J', "long", kOneLong},       {'F', "float", kOneFloat},
    {'D', "double", kOneDouble},   {'s', "string", kOneText},
    {'Z', "boolean", kOneBoolean}, {'e', "enum", kTwoNames},
    {'c', "class", kOneName},      {'@', "annotation", kAnnotation},
    {'[', "array", kArray},        {},
};

// Type annotations (JVMS 4.7.20).
constexpr Part kBound[] = {{Kind::U1}, {Kind::U1}};
constexpr Part kRange[] = {kFrom, kTo, kSlot};
constexpr Part kRanges[] = {list(kRange)};
constexpr Part kTypeArgument[] = {{Kind::Label}, {Kind::U1}};
constexpr Alternative kTargets[] = {
    {0x00, "class_type_parameter", kOneU1},
    {0x01, "method_type_parameter", kOneU1},
    {0x10, "supertype", kOneU2},
    {0x11, "class_bound", kBound},
    {0x12, "method_bound", kBound},
    {0x13, "field"},
    {0x14, "return"},
    {0x15, "receiver"},
    {0x16, "parameter", kOneU1},
    {0x17, "throws", kOneU2},
    {0x40, "local", kRanges},
    {0x41, "resource", kRanges},
    {0x42, "catch", kOneU2},
    {0x43, "instanceof", kOneLabel},
    {0x44, "new", kOneLabel},
    {0x45, "constructor_reference", kOneLabel},
    {0x46, "method_reference", kOneLabel},
    {0x47, "cast", kTypeArgument},
    {0x48, "constructor_argument", kTypeArgument},
    {0x49, "method_argument", kTypeArgument},
    {0x4a, "constructor_reference_argument", kTypeArgument},
    {0x4b, "method_reference_argument", kTypeArgument},
    {},
};
constexpr Alternative kSteps[] = {
    {0, "element", kOneZero}, {1, "nested", kOneZero}, {2, "wildcard", kOneZero}, {3, "argument", kOneU1}, {},
};
constexpr Part kStep[] = {choice(kSteps)};
constexpr Part kTypeAnnotation[] = {choice(kTargets), optional(list(kStep, "path", Kind::ShortList)), kName,
                                    optional(list(kElement))};

constexpr Part kInner[] = {constant(Tag::Class), optional(constant(Tag::Class, "of")),
                           optional(constant(Tag::Utf8, "as")), flags(FlagSet::Class)};
constexpr Part kEnclosing[] = {constant(Tag::Class), optional(constant(Tag::NameAndType))};
constexpr Part kParameter[] = {optional(kName), flags(FlagSet::Parameter)};
constexpr Part kLineAt[] = {{Kind::Label}, {Kind::U2}};
constexpr Part kVariable[] = {kFrom, kTo, kName, kName, {Kind::U2}};

constexpr Part kModuleHead[] = {constant(Tag::Module), flags(FlagSet::Module), kVersion};
constexpr Part kRequires[] = {constant(Tag::Module), flags(FlagSet::Requires), kVersion};
constexpr Part kExports[] = {constant(Tag::Package), flags(FlagSet::Exports), optional(list(kOneModule, "to"))};
constexpr Part kProvides[] = {constant(Tag::Class), list(kOneClass, "with")};

constexpr auto kClass = static_cast<uint8_t>(Place::Class);
constexpr auto kField = static_cast<uint8_t>(Place::Field);
constexpr auto kMethod = static_cast<uint8_t>(Place::Method);
constexpr auto kCode = static_cast<uint8_t>(Place::Code);
constexpr uint8_t kDeclaration = kClass | kField | kMethod | static_cast<uint8_t>(Place::RecordComponent);

constexpr Layout kLayouts[] = {
    {".var", "LocalVariableTable", kCode, CountedInU2, kVariable, "42301"},
    {".var_signature", "LocalVariableTypeTable", kCode, CountedInU2, kVariable, "42301"},
    {".line_at", "LineNumberTable", kCode, CountedInU2, kLineAt},
    {".signature", "Signature", kDeclaration, One, kOneName},
    {".throws", "Exceptions", kMethod, CountedInU2, kOneClass},
    {".value", "ConstantValue", kField, One, kOneLiteral},
    {".source", "SourceFile", kClass, One, kOneText},
    {".inner", "InnerClasses", kClass, CountedInU2, kInner, "3012"},
    {".enclosing", "EnclosingMethod", kClass, One, kEnclosing},
    {".nest_host", "NestHost", kClass, One, kOneClass},
    {".nest_member", "NestMembers", kClass, CountedInU2, kOneClass},
    {".permits", "PermittedSubclasses", kClass, CountedInU2, kOneClass},
    {".parameter", "MethodParameters", kMethod, CountedInU1, kParameter, "10"},
    {".deprecated", "Deprecated", kDeclaration, One},
    {".synthetic", "Synthetic", kDeclaration, One},
    {".debug_extension", "SourceDebugExtension", kClass, One, kRest},
    {".annotation", "RuntimeVisibleAnnotations", kDeclaration, CountedInU2, kAnnotation},
    {".invisible_annotation", "RuntimeInvisibleAnnotations", kDeclaration, CountedInU2, kAnnotation},
    {".parameter_annotations", "RuntimeVisibleParameterAnnotations", kMethod, CountedInU1, kAnnotations},
    {".invisible_parameter_annotations", "RuntimeInvisibleParameterAnnotations", kMethod, CountedInU1, kAnnotations},
    {".type_annotation", "RuntimeVisibleTypeAnnotations", kDeclaration, CountedInU2, kTypeAnnotation},
    {".invisible_type_annotation", "RuntimeInvisibleTypeAnnotations", kDeclaration, CountedInU2, kTypeAnnotation},
    {".code_annotation", "RuntimeVisibleTypeAnnotations", kCode, CountedInU2, kTypeAnnotation},
    {".invisible_code_annotation", "RuntimeInvisibleTypeAnnotations", kCode, CountedInU2, kTypeAnnotation},
    {".default", "AnnotationDefault", kMethod, One, kElementValue},
    {".module", "Module", kClass, One, kModuleHead, "102"},
    {".requires", "Module", kClass, CountedInU2, kRequires, "102"},
    {".exports", "Module", kClass, CountedInU2, kExports, "102"},
    {".opens", "Module", kClass, CountedInU2, kExports, "102"},
    {".uses", "Module", kClass, CountedInU2, kOneClass},
    {".provides", "Module", kClass, CountedInU2, kProvides},
    {".package", "ModulePackages", kClass, CountedInU2, kOnePackage},
    {".main_class", "ModuleMainClass", kClass, One, kOneClass},
    {".module_target", "ModuleTarget", kClass, One, kOneText},
};

template <typename Matches>
const Alternative* find_alternative(const Alternative* next, Matches matches) {
  while (!next->word.empty() && !matches(*next)) ++next;
  return next->word.empty() ? nullptr : next;
}

}  // namespace

const Alternative* Part::alternative(uint16_t code) const {
  return find_alternative(alternatives, [&](const Alternative& one) { return one.code == code; });
}

const Alternative* Part::alternative(std::string_view word) const {
  return find_alternative(alternatives, [&](const Alternative& one) { return one.word == word; });
}

const Layout* find_directive(std::string_view directive) {
  for (const Layout& layout : kLayouts) {
    if (layout.directive == directive) return &layout;
  }
  return nullptr;
}

std::span<const Layout> find_layouts(std::string_view attribute, Place place) {
  const auto matches = [&](const Layout& layout) { return layout.attribute == attribute && layout.applies_to(place); };
  const Layout* first = std::find_if(std::begin(kLayouts), std::end(kLayouts), matches);
  return {first, std::find_if_not(first, std::end(kLayouts), matches)};
}

}  // namespace heddle::classfile
