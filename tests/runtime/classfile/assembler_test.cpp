#include <fmt/core.h>
#include <gtest/gtest.h>

#include "runtime/classfile/text/numbers.hpp"
#include "runtime/classfile/text/parser.hpp"
#include "tests/runtime/classfile/round_trip.hpp"

namespace heddle::classfile {
namespace {

/// The code starts on line 3.
std::string with_code(std::string_view code, std::string_view descriptor = "()V") {
  return fmt::format(".class C\n.method static m{}\n{}\n.end\n", descriptor, code);
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

std::string error_in(std::string_view text) {
  try {
    assemble(text);
    return "accepted";
  } catch (const AssemblyError& error) {
    return fmt::format("{}:{}: {}", error.position.line, error.position.column, error.what());
  }
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

std::string exactly(std::string_view text) { return disassemble(assemble(text), {.exact = true}); }

TEST(Assembler, TextOfFormat1StillOpens) { EXPECT_TRUE(exercise_text(sample("format1.j"))); }

TEST(Assembler, ComputesLimitsAndFrames) {
  const std::string text = exactly(with_code(R"(
      lconst_0
      lstore 3
      iload_0
      ifeq other
      aload_1
      goto join
    other: aload_2
    join: areturn)",
                                             "(ILjava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Object;"));
  EXPECT_HAS(text, ".limit stack 2 locals 5");
  EXPECT_HAS(text, ".frame append { long }");
  EXPECT_HAS(text, ".frame same stack { java/lang/Number }");
}

TEST(Assembler, WidensWhatDoesNotFit) {
  std::string loads;
  for (int i = 0; i < 300; ++i) loads += fmt::format("ldc \"{}\"\npop\n", i);
  const std::string text = exactly(with_code("top: iload_0\nifne end\niload_0\nistore 300\niinc 0 128\nldc 1L\npop2\n" +
                                                 loads + repeated("nop\n", 33000) + "goto top\nend: return",
                                             "(I)V"));
  EXPECT_HAS(text, "ifeq L9\n    goto_w L");
  for (const char* part :
       {"wide istore 300", "wide iinc 0 128", "ldc2_w 1L", "ldc \"254\"", "ldc_w \"255\"", "goto_w L0"}) {
    EXPECT_HAS(text, part);
  }
}

TEST(Assembler, SortsCasesAndFillsATable) {
  EXPECT_HAS(exactly(with_code("iconst_0\ntableswitch { 3: a, 1: a, default: b }\na: nop\nb: return")),
             "1: L28\n      2: L29\n      3: L28\n      default: L29");
}

TEST(Assembler, UnreachableCodeLeavesItsHandlersRange) {
  const std::string text =
      exactly(with_code("a: goto b\nbipush 1\nb: return\nc: athrow\n.catch any from a to c using c"));
  EXPECT_HAS(text, "nop\n    athrow\nL5:");
  EXPECT_HAS(text, ".catch any from L0 to L3 using L6\n  .catch any from L5 to L6 using L6");
}

TEST(Assembler, MissingClassesMeetInTheTypeThatTheyAreUsedAs) {
  const auto meeting = [](std::string_view uses) {
    return with_code(fmt::format("aload_0\ndup\nifnull join\npop\naload_1\njoin: {}\nreturn", uses), "(LA;LB;)V");
  };
  EXPECT_HAS(exactly(meeting("pop")), "stack { java/lang/Object }");
  EXPECT_HAS(exactly(meeting("dup\ninvokeinterface I.m()V\ninvokevirtual Base.m()V")), "stack { Base }");
  EXPECT_HAS(exactly(meeting("dup\ninvokevirtual Base.m()V\nathrow")), "stack { Base }");
  EXPECT_HAS(error_in(meeting("dup\ninvokevirtual One.m()V\ninvokevirtual Two.m()V")), "depends on the class A,");
  EXPECT_HAS(exactly(meeting("dup\ninvokevirtual One.m()V\ninvokevirtual Two.m()V") + ".version 50"), ".no_frames");

  const ClassDef unsure = parse_class(meeting("dup\ninvokestatic C.take(LI;)V\ninvokevirtual Base.m()V"));
  ClassIndex index;
  index.add(parse_class(".class Other\n.implements I"));
  EXPECT_HAS(disassemble(save_class(unsure, index), {.exact = true}), "stack { Base }");
}

TEST(Assembler, TextReadsTheSameHoweverItWasSaved) {
  const std::vector<uint8_t> clean = assemble(with_code("ldc \"a\"\npop\nreturn"));
  EXPECT_EQ(
      assemble("\xef\xbb\xbf\r\n.class\tC \r\n\r\n.method static m ()V// why\r\tldc\xc2\xa0\"a\"\npop\nreturn\n.end"),
      clean);
}

TEST(Assembler, NumbersTakeJavasForms) {
  EXPECT_EQ(parse_number("0xffffffff"), Constant::of_int(-1));
  EXPECT_EQ(parse_number("-9223372036854775808L"), Constant::of_long(INT64_MIN));
  EXPECT_EQ(parse_number("0x1f"), Constant::of_int(31));
  EXPECT_EQ(parse_number("1e-45f"), Constant::of_float(1e-45F));
  EXPECT_EQ(parse_number("2", Tag::Double), Constant::of_double(2));
  for (const char* word : {"2147483648", "1e999", "1.5L", "", "-", "NaN:1f"}) EXPECT_FALSE(parse_number(word)) << word;
}

TEST(Assembler, ErrorsSayWhereAndWhy) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "1:1: expected '.class', found the end of the file"},
      {".format 2\n", "1:9: this text needs a later Heddle"},
      {".class C\n.method static m()V\nreturn\n", "2:1: this method has no .end"},
      {".class C\n.field a I\n.field public private b I\n.field c I", "3:1: Illegal field modifiers"},
      {".class C\n.super C", "1:1: C is its own superclass"},
      {".class C\n.source \"a\"\n.source \"b\"", "3:1: .source is there twice"},
      {with_code("  iaad"), "3:3: expected an instruction, found 'iaad'"},
      {with_code("return ; done"), "3:8: expected the end of the line, found ';'; a comment starts with //"},
      {with_code("bipush 128"), "3:8: expected a number from -128 to 127"},
      {with_code("ldc \"a\\q\""), "3:7: unknown escape"},
      {with_code("ldc \"\xe9\""), "3:6: this is not UTF-8"},
      {with_code("invokestatic a/B.m(int)V"), "3:19: expected a method descriptor"},
      {with_code("new java.lang.Object"), "3:5: expected a class such as java/lang/String"},
      {with_code("nop\ngoto away"), "4:1: there is no label 'away'"},
      {with_code("a: nop\na: return"), "4:1: there is already a label 'a'"},
      {with_code("fconst_0\n ineg\nreturn"), "4:2: Bad type on operand stack: found float, expected integer"},
      {with_code(".limit stack 0\niconst_0\nreturn"), "4:1: Operand stack overflow"},
      {with_code("nop"), "3:1: Falling off the end of the code"},
  };
  for (const auto& [text, expected] : cases) EXPECT_HAS(error_in(text), expected);
}

TEST(Assembler, TheCaretStandsUnderTheMistake) {
  const AssemblyError error({2, 6}, "why");
  EXPECT_EQ(describe_error(error, "f.j", "one\r\n\t\xc3\xa9x y\r\n"), "f.j:2:5: error: why\n\t\xc3\xa9x y\n\t   ^\n");
}

TEST(Assembler, RefusesWhatIsPastALimit) {
  EXPECT_HAS(error_in(with_code(repeated("nop\n", 65535) + "return")), "at most 65535 bytes of code");
  EXPECT_HAS(error_in(with_code("ldc \"" + repeated("x", 65536) + '"')), "at most 65535 bytes");
  EXPECT_HAS(error_in(".class C\n.annotation LA; { a = " + repeated("array { ", 100000)), "at most 64 deep");
  EXPECT_HAS(error_in(with_code("iconst_0\na: tableswitch { 0: a, 2000000000: a, default: a }")), "too far apart");
  EXPECT_HAS(error_in(with_code("a: iconst_0\nistore 65000\n" + repeated("goto a\n", 5000))), "Too many branches");
}

TEST(Assembler, WritesAnUnverifiableClassOnlyIfAsked) {
  const std::string text = with_code("iconst_0\nathrow");
  EXPECT_THROW(assemble(text), AssemblyError);
  EXPECT_HAS(disassemble(assemble(text, {.verify = false})), "iconst_0\n    athrow");
}

}  // namespace
}  // namespace heddle::classfile
