#include "runtime/classfile/attribute_kinds.hpp"

#include "runtime/classfile/format_checks.hpp"

namespace heddle::classfile {
namespace {

constexpr auto kClass = static_cast<uint8_t>(Place::Class);
constexpr auto kField = static_cast<uint8_t>(Place::Field);
constexpr auto kMethod = static_cast<uint8_t>(Place::Method);
constexpr auto kCode = static_cast<uint8_t>(Place::Code);
constexpr auto kModule = static_cast<uint8_t>(Place::Module);
constexpr uint8_t kDeclaration = kClass | kField | kMethod | static_cast<uint8_t>(Place::RecordComponent);

struct KnownAttribute {
  std::string_view name;
  AttributeKind kind;
  uint8_t places;
  uint16_t since_major_version;
};

using enum AttributeKind;

// The commonest come first. A version is the first in which HotSpot heeds the attribute, which can be before JVMS's.
constexpr KnownAttribute kKnownAttributes[] = {
    {"Code", Code, kMethod, 45},
    {"LineNumberTable", LineNumberTable, kCode, 45},
    {"LocalVariableTable", LocalVariableTable, kCode, 45},
    {"StackMapTable", StackMapTable, kCode, 50},
    {"Signature", Signature, kDeclaration, 49},
    {"LocalVariableTypeTable", LocalVariableTypeTable, kCode, 49},
    {"Exceptions", Exceptions, kMethod, 45},
    {"RuntimeVisibleAnnotations", RuntimeVisibleAnnotations, kDeclaration | kModule, 49},
    {"ConstantValue", ConstantValue, kField, 45},
    {"SourceFile", SourceFile, kClass | kModule, 45},
    {"InnerClasses", InnerClasses, kClass | kModule, 45},
    {"NestHost", NestHost, kClass, 55},
    {"NestMembers", NestMembers, kClass, 55},
    {"MethodParameters", MethodParameters, kMethod, 45},
    {"BootstrapMethods", BootstrapMethods, kClass, 51},
    {"EnclosingMethod", EnclosingMethod, kClass, 49},
    {"Deprecated", Deprecated, kClass | kField | kMethod, 45},
    {"Synthetic", Synthetic, kClass | kField | kMethod, 45},
    {"SourceDebugExtension", SourceDebugExtension, kClass | kModule, 45},
    {"RuntimeInvisibleAnnotations", RuntimeInvisibleAnnotations, kDeclaration | kModule, 49},
    {"RuntimeVisibleParameterAnnotations", RuntimeVisibleParameterAnnotations, kMethod, 49},
    {"RuntimeInvisibleParameterAnnotations", RuntimeInvisibleParameterAnnotations, kMethod, 49},
    {"RuntimeVisibleTypeAnnotations", RuntimeVisibleTypeAnnotations, kDeclaration | kCode, 49},
    {"RuntimeInvisibleTypeAnnotations", RuntimeInvisibleTypeAnnotations, kDeclaration | kCode, 49},
    {"AnnotationDefault", AnnotationDefault, kMethod, 49},
    {"Record", Record, kClass, 60},
    {"PermittedSubclasses", PermittedSubclasses, kClass, 61},
    {"Module", Module, kModule, 53},
    {"ModulePackages", ModulePackages, kModule, 53},
    {"ModuleMainClass", ModuleMainClass, kModule, 53},
};

AttributeKind attribute_kind(std::string_view name, Place place, uint16_t major_version) {
  for (const KnownAttribute& known : kKnownAttributes) {
    if (known.name != name) continue;
    const bool applies =
        (known.places & static_cast<uint8_t>(place)) != 0 && major_version >= known.since_major_version;
    return applies ? known.kind : Unknown;
  }
  return Unknown;
}

}  // namespace

Attribute read_attribute(ByteReader& in, const ClassFile& file, Place place) {
  const uint16_t name_index = in.u2();
  const Bytes bytes = in.bytes(in.u4());
  require_tag(file, name_index, Tag::Utf8, "attribute name");
  return {attribute_kind(file.pool.utf8(name_index), place, file.major_version), name_index, bytes};
}

std::vector<Attribute> read_component_attributes(ByteReader& in, const ClassFile& file) {
  std::vector<Attribute> attributes;
  for (int count = in.u2(); count > 0; --count) attributes.push_back(read_attribute(in, file, Place::RecordComponent));
  return attributes;
}

}  // namespace heddle::classfile
