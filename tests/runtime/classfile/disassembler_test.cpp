#include <gtest/gtest.h>

#include "runtime/classfile/text/graph.hpp"
#include "runtime/classfile/text/type_commentary.hpp"
#include "tests/runtime/classfile/class_builder.hpp"
#include "tests/runtime/classfile/round_trip.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;
using testing::IsNotSubstring;
using testing::IsSubstring;

constexpr std::string_view kChoice = R"(.format 1
.class C
.version 61
.super java/lang/Object

.method static m(J)Ljava/lang/Object;
L0:
  .line 7
    lload_0
    l2i
    ifeq L8
    ldc "a\"&\u001b"
L7:
    areturn
L8:
    aconst_null
    areturn
  .catch any from L0 to L7 using L7
.end
)";

TEST(Disassembler, PlainTextIsWhatWasAssembled) { EXPECT_EQ(disassemble(assemble(kChoice)), kChoice); }

TEST(Disassembler, ShowsOneInstructionAndItsTypes) {
  const std::vector<uint8_t> bytes = assemble(kChoice);
  std::pmr::monotonic_buffer_resource arena;
  const ClassFile& file = read_any_class(bytes, arena);
  EXPECT_EQ(print_instruction(file, *file.methods[0].code, 2), "ifeq L8");
  ClassIndex index = jdk_index();
  const Commentary types = type_commentary(file, index);
  EXPECT_EQ(types(0, {.bci = 1}), "1: stack [long, ^] locals [long, ^]");
  EXPECT_EQ(types(0, {.bci = 7}), "7: stack [java/lang/Object] locals [long, ^]");
}

TEST(Disassembler, AGraphHasEachEdgeAndKeepsTextAsText) {
  const std::string graph = print_graph(load_class(assemble(kChoice)), 0);
  for (const char* part : {R"(b0 -> b3 [label="true"])", R"(b0 -> b1 [label="false"])", R"(b1 -> b2 [label=""])",
                           R"(b1 -> b2 [label="any", style=dashed])", R"(ldc \"a\\\"&amp;\\u001b\")"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, graph);
  }
  EXPECT_PRED_FORMAT2(IsNotSubstring, "b2 ->", graph);
}

TEST(Disassembler, AnUnknownAttributeKeepsThePoolThatItMayReferTo) {
  ClassBuilder b;
  const Data index = b.utf8("only here");
  b.attributes = {b.attribute("Custom", index)};
  const std::vector<uint8_t> bytes = assemble(disassemble(b.build()));
  std::pmr::monotonic_buffer_resource arena;
  const ClassFile& file = read_class(bytes, arena);
  EXPECT_EQ(file.pool.utf8(load_u2(file.attributes[0].bytes.data())), "only here");
}

TEST(Disassembler, ExactTextKeepsWhatNoCompilerWrites) {
  ClassBuilder b;
  b.access |= 0x0100;
  const auto lines = [&](int bci) { return b.attribute("LineNumberTable", table({{u2(bci), u2(9)}, {u2(0), u2(8)}})); };
  b.add_method({.name = "padded", .code = {Iconst0, Lookupswitch, 1, 2, u4(11), u4(0), Return}});
  b.add_method({.name = "inside", .code = {Goto, u2(1)}});
  b.add_method(
      {.name = "lines", .code = {Nop, Nop, Return}, .code_attributes = {lines(1), b.attribute("X", {1}), lines(2)}});
  b.add_method({.name = "long form",
                .code = {Return},
                .code_attributes = {b.attribute("StackMapTable", table({{251, u2(0)}}))}});
  b.attributes = {b.attribute("RuntimeVisibleAnnotations", {9, 9}), b.attribute("NestMembers", u2(0))};
  EXPECT_NO_THROW(exercise_round_trips(b.build()));
}

}  // namespace
}  // namespace heddle::classfile
