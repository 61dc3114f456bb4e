#include <gtest/gtest.h>

#include "tests/runtime/classfile/class_builder.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;

constexpr const char* kAccepted = "accepted";
constexpr const char* kBadOperand = "Bad type on operand stack";
constexpr const char* kBadLocal = "Bad local variable type";
constexpr const char* kObject = "java/lang/Object";

/// Verifies one method at a time, in a class that keeps the constants of `b_`.
class VerifierTest : public testing::Test {
 protected:
  VerifyError::Details details(const MethodSpec& method) {
    b_.remove_methods();
    b_.add_method(method);
    try {
      hierarchy_.verify(b_.read());
      return {kAccepted, "", 0, "", "", ""};
    } catch (const VerifyError& error) {
      return error.details();
    }
  }

  std::string verdict(const MethodSpec& method) { return details(method).problem; }
  std::string verdict_on(const Data& code) { return verdict({.code = code}); }
  std::string constructor_verdict(const Data& code) { return verdict({.access = 0, .name = "<init>", .code = code}); }
  std::string conversion(const std::string& from, const std::string& to) {
    return verdict({.descriptor = std::string("(").append(from) + ")" + to, .code = {Aload0, Areturn}});
  }
  Data stack_map(const std::vector<Data>& frames) { return b_.attribute("StackMapTable", table(frames)); }

  ClassBuilder b_;
  JdkHierarchy hierarchy_;
};

class EitherStrategy : public VerifierTest, public testing::WithParamInterface<int> {
 protected:
  EitherStrategy() { b_.major_version = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Verifier, EitherStrategy, testing::Values(49, 61));

TEST_P(EitherStrategy, AnErrorHasTheMethodTheOffsetAndBothTypes) {
  const VerifyError::Details error = details({.descriptor = "([I)Ljava/lang/String;", .code = {Aload0, Areturn}});
  EXPECT_STREQ(VerifyError(error).what(),
               "Bad return type\nException Details:\n  Location:\n    p/Test.run([I)Ljava/lang/String; @1: areturn\n"
               "  Reason:\n    Type '[I' is not assignable to 'java/lang/String'\n");
}

TEST_P(EitherStrategy, StaticConstraintsHoldEvenInDeadCode) {
  EXPECT_EQ(verdict_on({Return, 202}), "Bad instruction");
  EXPECT_EQ(verdict_on({Return, Goto, u2(1)}), "Illegal target of jump or branch");
  EXPECT_EQ(verdict_on({Return, Goto, u2(-2)}), "Illegal target of jump or branch");
  EXPECT_EQ(verdict_on({Return, Lload, 7}), "Illegal local variable number");
  EXPECT_EQ(verdict_on({Return, Wide, Iinc, u2(8), u2(0)}), "Illegal local variable number");
  EXPECT_EQ(verdict_on({Return, New, b_.class_ref("[I")}), "Illegal new instruction");
  EXPECT_EQ(verdict_on({Return, Newarray, 12}), "Illegal primitive array type");
  EXPECT_EQ(verdict_on({Return, Multianewarray, b_.class_ref("[I"), 2}),
            "Illegal dimension in multianewarray instruction");
  EXPECT_EQ(verdict_on({Return, Invokestatic, b_.ref("C", "<init>", "()V")}), "Illegal call to internal method");
  EXPECT_EQ(verdict_on({Return, Invokeinterface, b_.member_ref(Tag::InterfaceMethodref, "I", "m", "(J)V"), 2, 0}),
            "Inconsistent args count operand in invokeinterface");
  EXPECT_EQ(verdict_on({Return, Lookupswitch, 0, 0, u4(-1), u4(2), u4(5), u4(-1), u4(5), u4(-1)}),
            "Bad lookupswitch instruction");
  EXPECT_TRUE(
      verdict_on({Return, Ldc2W, b_.constant(Tag::Integer, u4(1))}).starts_with("Illegal type at constant pool"));
  EXPECT_TRUE(verdict_on({Return, Getstatic, u2(999)}).starts_with("Illegal type at constant pool"));
}

TEST_P(EitherStrategy, ValuesKeepTheirTypes) {
  EXPECT_EQ(verdict_on({Pop, Return}), "Operand stack underflow");
  EXPECT_EQ(verdict({.max_stack = 1, .code = {Lconst0, Return}}), "Operand stack overflow");
  EXPECT_NE(verdict_on(Nop), kAccepted);
  EXPECT_EQ(verdict_on({Iconst0, Athrow}), kBadOperand);
  EXPECT_EQ(verdict_on({Iconst0, Fneg, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({Iconst0, Istore0, Aload0, Return}), kBadLocal);
  EXPECT_EQ(verdict_on({Iinc, 0, 1, Return}), kBadLocal);
  EXPECT_EQ(verdict_on({Iconst0, Newarray, 4, Iconst0, Baload, Return}), kAccepted);
  EXPECT_EQ(verdict_on({Iconst0, Newarray, 10, Iconst0, Aaload, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({Iconst0, Ireturn}), "Method does not expect a return value");
}

TEST_P(EitherStrategy, ALongCannotBeSplit) {
  EXPECT_EQ(verdict_on({Lconst0, Lstore0, Iconst0, Istore1, Lload0, Return}), kBadLocal);
  EXPECT_EQ(verdict_on({Lconst0, Lstore0, Lconst0, Lstore1, Lload0, Return}), kBadLocal);
  for (const Opcode shuffle : {Pop, Dup, DupX1, DupX2, Swap})
    EXPECT_EQ(verdict_on({Lconst0, Lconst0, shuffle, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({Lconst0, Iconst0, Pop2, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({Iconst0, Lconst0, Iconst0, Dup2X2, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({Iconst0, Lconst0, Dup2X1, Lneg, Pop2, Ineg, Return}), kAccepted);
}

TEST_P(EitherStrategy, AssignabilityFollowsClassesAndArrays) {
  EXPECT_EQ(conversion("[[Ljava/lang/Integer;", "[[Ljava/lang/Number;"), kAccepted);
  EXPECT_EQ(conversion("[[I", "[Ljava/lang/Cloneable;"), kAccepted);
  EXPECT_NE(conversion("Ljava/lang/Number;", "Ljava/lang/Integer;"), kAccepted);
  EXPECT_NE(conversion("[I", "[Ljava/lang/Object;"), kAccepted);
  EXPECT_NE(conversion("[B", "[Z"), kAccepted);
  EXPECT_NE(conversion("[I", "Ljava/lang/Runnable;"), kAccepted);
}

TEST_P(EitherStrategy, ClassesAreLoadedOnlyWhenNamesCannotDecide) {
  EXPECT_EQ(conversion("LMissing;", "LMissing;"), kAccepted);
  EXPECT_EQ(conversion("LMissing;", "Ljava/lang/Object;"), kAccepted);
  EXPECT_TRUE(hierarchy_.requests().empty());
  EXPECT_EQ(conversion("LMissing;", "Ljava/lang/Runnable;"), kAccepted);
  EXPECT_EQ(hierarchy_.requests(), std::vector<std::string>{"java/lang/Runnable"});
  EXPECT_THROW(conversion("LMissing;", "Ljava/lang/Number;"), JdkHierarchy::NotFound);
}

TEST_P(EitherStrategy, ObjectsAreConstructedOnceBeforeUse) {
  const Data create = {New, b_.class_ref(kObject)};
  const Data construct = {Invokespecial, b_.ref(kObject, "<init>", "()V")};
  const Data use = {Invokevirtual, b_.ref(kObject, "notify", "()V")};
  EXPECT_EQ(verdict_on({create, Dup, Astore0, construct, Aload0, use, Return}), kAccepted);
  EXPECT_EQ(verdict_on({create, use, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({create, create, construct, use, Return}), kBadOperand);
  EXPECT_EQ(verdict_on({create, Dup, construct, construct, Return}), "Bad operand type when invoking <init>");
  EXPECT_EQ(verdict_on({New, b_.class_ref("C"), construct, Return}), "Call to wrong <init> method");

  b_.add_field(0, "own", "I");
  const auto set = [&](const char* field) { return Data{Aload0, Iconst0, Putfield, b_.ref("p/Test", field, "I")}; };
  EXPECT_EQ(constructor_verdict({set("own"), Aload0, construct, set("inherited"), Return}), kAccepted);
  EXPECT_EQ(constructor_verdict({set("inherited"), Aload0, construct, Return}), kBadOperand);
  EXPECT_EQ(constructor_verdict(Return), "Constructor must call super() or this() before return");
  EXPECT_EQ(constructor_verdict({Aload0, Invokespecial, b_.ref("C", "<init>", "()V"), Return}),
            "Bad <init> method call");
}

TEST_P(EitherStrategy, ProtectedMembersNeedTheCurrentClassAsReceiver) {
  const Data clone = {Aload0, Invokevirtual, b_.ref(kObject, "clone", "()Ljava/lang/Object;"), Return};
  EXPECT_EQ(verdict({.descriptor = "(Lp/Test;)V", .code = clone}), kAccepted);
  EXPECT_EQ(verdict({.descriptor = "([I)V", .code = clone}), kAccepted);
  EXPECT_EQ(verdict({.descriptor = "(Ljava/lang/String;)V", .code = clone}), "Bad access to protected data");
  b_.super_name = "java/lang/ClassLoader";
  EXPECT_EQ(
      verdict_on({New, b_.class_ref(b_.super_name), Invokespecial, b_.ref(b_.super_name, "<init>", "()V"), Return}),
      "Bad access to protected <init> method");
}

TEST_P(EitherStrategy, OnlyThrowablesAreCaught) {
  const uint16_t string = ClassBuilder::index_of(b_.class_ref("java/lang/String"));
  EXPECT_EQ(verdict({.code = {Return, Return}, .handlers = {{0, 1, 1, string}}}),
            "Catch type is not a subclass of Throwable");
  EXPECT_THROW(verdict({.code = {Bipush, 0, Return}, .handlers = {{0, 2, 1, 0}}}), FormatError);
}

TEST_F(VerifierTest, BranchesMustMatchTheirDeclaredFrames) {
  const Data code = {Iconst0, Istore0, Goto, u2(3), Return};
  const auto appending = [&](int item) { return stack_map({{252, u2(5), item}}); };
  EXPECT_EQ(verdict({.code = code, .code_attributes = {appending(1)}}), kAccepted);
  EXPECT_EQ(verdict({.code = code, .code_attributes = {appending(2)}}),
            "Inconsistent stackmap frames at branch target 5");
  EXPECT_EQ(verdict_on(code), "Expecting a stackmap frame at branch target 5");
  EXPECT_EQ(verdict_on({Return, Return}), "Expecting a stack map frame");
  EXPECT_EQ(verdict({.code = code, .code_attributes = {stack_map({3})}}), "StackMapTable error: bad offset");
  EXPECT_THROW(verdict({.code = code, .code_attributes = {stack_map({{250, u2(5)}})}}), FormatError);
  EXPECT_THROW(verdict({.code = code, .code_attributes = {stack_map({{252, u2(5), 8, u2(0)}})}}), FormatError);
}

TEST_F(VerifierTest, AHandlersFrameMustHoldThroughoutItsRange) {
  MethodSpec method = {.descriptor = "(I)V",
                       .code = {Fconst0, Fstore0, Return, Athrow},
                       .handlers = {{0, 2, 3, 0}},
                       .code_attributes = {stack_map({{64 + 3, 7, b_.class_ref("java/lang/Throwable")}})}};
  EXPECT_EQ(verdict(method), kAccepted);
  method.handlers[0].end_bci = 3;
  EXPECT_EQ(verdict(method), "Stack map does not match the one at exception handler 3");
}

TEST_F(VerifierTest, OnlyVersion50FailsOverToInference) {
  const Data subroutine = {Jsr, u2(4), Return, Astore0, Ret, 0};
  b_.major_version = 50;
  EXPECT_EQ(verdict_on(subroutine), kAccepted);
  b_.major_version = 51;
  EXPECT_EQ(verdict_on(subroutine), "Bad instruction");
}

TEST_F(VerifierTest, InferenceMergesToTheCommonSuperclass) {
  b_.major_version = 49;
  const Data either = {Aload0, Iconst0, Ifeq, u2(5), Pop, Aload1, Areturn};
  EXPECT_EQ(verdict({.descriptor = "([Ljava/lang/Long;[Ljava/lang/Byte;)[Ljava/lang/Number;", .code = either}),
            kAccepted);
  EXPECT_EQ(details({.descriptor = "(Ljava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Long;", .code = either}).found,
            "'java/lang/Number'");
  EXPECT_EQ(verdict_on({Iconst0, Goto, u2(-1)}), "Inconsistent stack height");
  EXPECT_EQ(verdict_on({Iconst0, Iconst0, Ifeq, u2(4), I2f, Return}), "Mismatched stack types");
}

TEST_F(VerifierTest, ReturnAddressesCannotBeForgedOrReused) {
  b_.major_version = 49;
  EXPECT_EQ(verdict_on({Iconst0, Istore0, Ret, 0}), "Register does not contain return address");
  EXPECT_EQ(verdict_on({Jsr, u2(3), Astore0, Aload0, Return}), kBadLocal);
  EXPECT_EQ(verdict_on({Jsr, u2(5), Ret, 0, Astore0, Ret, 0}), "Illegal return from subroutine");
  EXPECT_EQ(verdict_on({Jsr, u2(3), Astore0, Jsr, u2(-1), Return}), "Recursive call to jsr entry");
  EXPECT_EQ(verdict_on({Goto, u2(6), Astore0, Ret, 0, Jsr, u2(-3)}), "Falling off the end of the code");
  EXPECT_EQ(verdict_on({Lconst0, Lstore0, Jsr, u2(5), Lload0, Return, Astore1, Ret, 1}), kBadLocal);
}

}  // namespace
}  // namespace heddle::classfile
