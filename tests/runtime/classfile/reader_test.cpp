#include <gtest/gtest.h>

#include "runtime/classfile/annotations.hpp"
#include "runtime/classfile/attributes.hpp"
#include "tests/runtime/classfile/class_builder.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;

std::string error_of(ClassBuilder& builder, const ReadOptions& options = {}) {
  try {
    builder.read(options);
    return "";
  } catch (const FormatError& error) {
    return error.what();
  }
}

TEST(Reader, ReadsEveryKindOfConstant) {
  ClassBuilder b;
  const auto index = ClassBuilder::index_of;
  const uint16_t integer = index(b.constant(Tag::Integer, u4(-5)));
  const uint16_t real = index(b.constant(Tag::Float, u4(0x3fc00000)));
  const uint16_t big = index(b.constant(Tag::Long, {u4(-1), u4(-2)}));
  const uint16_t precise = index(b.constant(Tag::Double, {u4(0x40040000), u4(0)}));
  const uint16_t string = index(b.constant(Tag::String, b.utf8("text")));
  const uint16_t type = index(b.constant(Tag::MethodType, b.utf8("(I)V")));
  const Data handle = b.constant(Tag::MethodHandle, {6, b.ref("q/Owner", "make", "()I")});
  const uint16_t dynamic = index(b.constant(Tag::Dynamic, {u2(0), b.name_and_type("value", "J")}));
  b.attributes = {b.attribute("BootstrapMethods", table({{handle, table({u2(big)})}}))};

  const ClassFile& file = b.read();
  const ConstantPool& pool = file.pool;
  EXPECT_EQ(pool.integer(integer), -5);
  EXPECT_EQ(pool.float_value(real), 1.5F);
  EXPECT_EQ(pool.long_value(big), -2);
  EXPECT_EQ(pool.tag(big + 1), Tag::Unusable);
  EXPECT_EQ(pool.tag(pool.size()), Tag::Unusable);
  EXPECT_EQ(pool.double_value(precise), 2.5);
  EXPECT_EQ(pool.string(string), "text");
  EXPECT_EQ(pool.method_type(type), "(I)V");
  EXPECT_EQ(pool.method_handle(index(handle)).kind, ReferenceKind::InvokeStatic);
  const MemberRef member = pool.member_ref(pool.method_handle(index(handle)).member_index);
  EXPECT_EQ(pool.class_name(member.class_index), "q/Owner");
  EXPECT_EQ(member.name, "make");
  EXPECT_EQ(pool.loadable_descriptor(dynamic), "J");
  EXPECT_EQ(bootstrap_method(file, 0).arguments, std::vector{big});
}

TEST(Reader, KeepsUnknownMisplacedAndPrematureAttributesUnchecked) {
  ClassBuilder b(52);
  b.attributes = {b.attribute("Custom", {1, 2, 3}), b.attribute("Code", {4}), b.attribute("NestHost", {5})};
  const ClassFile& file = b.read();
  ASSERT_EQ(file.attributes.size(), 3);
  for (const Attribute& attribute : file.attributes) EXPECT_EQ(attribute.kind, AttributeKind::Unknown);
  EXPECT_EQ(file.pool.utf8(file.attributes[0].name_index), "Custom");
  EXPECT_EQ(file.attributes[0].bytes[2], 3);
}

TEST(Reader, FindsLinesInSeveralUnorderedTables) {
  ClassBuilder b;
  b.add_method({.code = {Nop, Nop, Nop, Nop, Return},
                .code_attributes = {b.attribute("LineNumberTable", table({{u2(3), u2(30)}})),
                                    b.attribute("LineNumberTable", table({{u2(1), u2(10)}}))}});
  const Code& code = *b.read().methods[0].code;
  EXPECT_EQ(line_of(code, 0), -1);
  EXPECT_EQ(line_of(code, 2), 10);
  EXPECT_EQ(line_of(code, 3), 30);
  EXPECT_EQ(line_of(code, 4), 30);
}

TEST(Reader, DecodesNestedAnnotationsAndLoadsMalformedOnes) {
  ClassBuilder b;
  const Data nested = {'@', b.utf8("LInner;"), table({{b.utf8("state"), 'e', b.utf8("LState;"), b.utf8("ON")}})};
  const Data outer = {b.utf8("LOuter;"), table({{b.utf8("value"), '[', table({nested})}})};
  b.attributes = {b.attribute("RuntimeVisibleAnnotations", table({outer, {b.utf8("LLast;"), u2(0)}})),
                  b.attribute("RuntimeVisibleTypeAnnotations", table({{0x10, u2(0xffff), 1, 3, 0, outer}}))};
  b.add_field(0, "broken", "I", {b.attribute("RuntimeVisibleAnnotations", {u2(1), u2(999)})});

  const ClassFile& file = b.read();
  EXPECT_TRUE(has_annotation(file.pool, file.attributes, "LLast;"));
  EXPECT_FALSE(has_annotation(file.pool, file.attributes, "LInner;"));
  const ElementValue state =
      decode_annotations(file.pool, file.attributes[0]).at(0).elements.at(0).elements.at(0).elements.at(0);
  EXPECT_EQ(state.name, "state");
  EXPECT_EQ(file.pool.utf8(state.constant_index), "ON");
  EXPECT_EQ(decode_type_annotations(file.pool, file.attributes[1]).at(0).annotation.descriptor, "LOuter;");
  EXPECT_FALSE(has_annotation(file.pool, file.fields[0].attributes, "LLast;"));
  EXPECT_THROW(decode_annotations(file.pool, file.fields[0].attributes[0]), FormatError);
}

TEST(Reader, RefusesVersionsThatTheJdkDoesNot) {
  ClassBuilder b(65);
  EXPECT_THROW(b.read({.max_major_version = 61}), UnsupportedVersion);
  EXPECT_EQ(error_of(b, {.max_major_version = 61, .expected_name = "Main"}),
            "Main has been compiled by a more recent version of the Java Runtime (class file version 65.0), this "
            "version of the Java Runtime only recognizes class file versions up to 61.0");
  b.minor_version = 0xffff;
  EXPECT_THROW(b.read({.max_major_version = 65}), UnsupportedVersion);
  EXPECT_THROW(b.read({.max_major_version = 66, .enable_preview = true}), UnsupportedVersion);
  EXPECT_EQ(error_of(b, {.max_major_version = 65, .enable_preview = true}), "");
}

TEST(Reader, IsAsLenientAsHotSpotWithOldClasses) {
  ClassBuilder b(45);
  b.minor_version = 3;
  b.access = kAccInterface | kAccSuper;
  b.utf8("\xc1\x81");
  b.add_method({.access = 0, .name = "<clinit>", .code = Return});
  const ClassFile& file = b.read();
  EXPECT_NE(file.access & kAccAbstract, 0);
  EXPECT_TRUE(file.methods[0].is_static());
}

TEST(Reader, NamesEachFlawAndOverlooksItWhenTrusted) {
  using B = ClassBuilder;
  const std::pair<const char*, void (*)(B&)> flaws[] = {
      {"Illegal UTF8 string", [](B& b) { b.utf8("\xf0\x9f\x98\x80"); }},
      {"Invalid constant pool index 99", [](B& b) { b.constant(Tag::String, u2(99)); }},
      {"Illegal class name \"a.b\"", [](B& b) { b.class_ref("a.b"); }},
      {"Illegal method name \"a<b\"", [](B& b) { b.ref("C", "a<b", "()V"); }},
      {"illegal signature \"()I\"", [](B& b) { b.ref("C", "<init>", "()I"); }},
      {"illegal signature \"()V\"", [](B& b) { b.member_ref(Tag::Fieldref, "C", "f", "()V"); }},
      {"Bad constructor name",
       [](B& b) {
         b.constant(Tag::MethodHandle, {8, b.ref("C", "m", "()V")});
       }},
      {"Missing BootstrapMethods",
       [](B& b) {
         b.constant(Tag::InvokeDynamic, {u2(0), b.name_and_type("m", "()V")});
       }},
      {"Illegal class modifiers", [](B& b) { b.access = kAccFinal | kAccAbstract; }},
      {"Illegal field modifiers", [](B& b) { b.add_field(kAccFinal | kAccVolatile, "f", "I"); }},
      {"illegal modifiers: 0x8", [](B& b) { b.add_method({.name = "<init>", .code = Return}); }},
      {"Duplicate interface name", [](B& b) { b.interfaces.assign(2, b.class_ref("I")); }},
      {"Duplicate field name", [](B& b) { b.add_field(0, "f", "I"), b.add_field(0, "f", "I"); }},
      {"Absent Code attribute", [](B& b) { b.add_method({}); }},
      {"Too many arguments", [](B& b) { b.add_method({.descriptor = "(" + std::string(128, 'J').append(")V")}); }},
      {"can't fit into locals", [](B& b) { b.add_method({.descriptor = "(J)V", .max_locals = 1, .code = Return}); }},
      {"Illegal exception table range",
       [](B& b) {
         b.add_method({.code = Return, .handlers = {{0, 2, 0, 0}}});
       }},
      {"Inconsistent constant value",
       [](B& b) { b.add_field(kAccStatic, "f", "J", {b.attribute("ConstantValue", u2(1))}); }},
      {"Multiple 'SourceFile'", [](B& b) { b.attributes.assign(2, b.attribute("SourceFile", b.utf8("T"))); }},
      {"Wrong Deprecated attribute length", [](B& b) { b.attributes = {b.attribute("Deprecated", 0)}; }},
  };
  for (const auto& [message, spoil] : flaws) {
    ClassBuilder b;
    spoil(b);
    EXPECT_NE(error_of(b).find(message), std::string::npos) << message << " is not in: " << error_of(b);
    EXPECT_EQ(error_of(b, {.trusted = true}), "");
  }
}

TEST(Reader, RefusesTrailingBytesAndABadMagicNumber) {
  std::pmr::monotonic_buffer_resource arena;
  std::vector<uint8_t> bytes = ClassBuilder().build();
  bytes.push_back(0);
  EXPECT_THROW(read_class(bytes, arena), FormatError);
  bytes.pop_back();
  bytes[0] = 0;
  EXPECT_THROW(read_class(bytes, arena), FormatError);
}

}  // namespace
}  // namespace heddle::classfile
