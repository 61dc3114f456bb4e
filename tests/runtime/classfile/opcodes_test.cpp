#include <gtest/gtest.h>

#include "tests/runtime/classfile/class_builder.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;

TEST(Opcodes, OperandsAreNormalised) {
  const Data code = {IconstM1, Dstore2, Wide, Iinc, u2(300), u2(-2), Bipush, -7, Goto, u2(-9), Ldc, 200};
  EXPECT_EQ(decode(code.bytes, 0).constant, -1);
  EXPECT_EQ(decode(code.bytes, 1).index, 2);
  const Instruction increment = decode(code.bytes, 2);
  EXPECT_EQ(increment.opcode, Iinc);
  EXPECT_EQ(increment.index, 300);
  EXPECT_EQ(increment.constant, -2);
  EXPECT_EQ(increment.next_bci(), 8);
  EXPECT_EQ(decode(code.bytes, 8).constant, -7);
  EXPECT_EQ(decode(code.bytes, 10).target, 1);
  EXPECT_EQ(decode(code.bytes, 13).index, 200);
}

TEST(Opcodes, BothSwitchesReadAsCases) {
  const Data dense = {Nop, Tableswitch, 0, 0, u4(30), u4(-1), u4(0), u4(10), u4(20)};
  const Data sparse = {Nop, Lookupswitch, 0, 0, u4(30), u4(2), u4(-1), u4(10), u4(0), u4(20)};
  for (const Data& code : {dense, sparse}) {
    const SwitchTable cases(code.bytes, 1);
    ASSERT_EQ(cases.size(), 2);
    EXPECT_EQ(cases.key(0), -1);
    EXPECT_EQ(cases.key(1), 0);
    EXPECT_EQ(cases.target(1), 21);
    EXPECT_EQ(cases.default_target(), 31);
    EXPECT_EQ(instruction_length(code.bytes, 1), code.bytes.size() - 1);
    EXPECT_EQ(checked_instruction_length(code.bytes, 1), code.bytes.size() - 1);
  }
}

TEST(Opcodes, BrokenInstructionsHaveNoLength) {
  const std::vector<Data> broken = {{202},
                                    {Sipush, 0},
                                    {Wide},
                                    {Wide, Nop, 0, 0},
                                    {Wide, Iinc, 0, 0},
                                    {Tableswitch, 0, 0, 0},
                                    {Tableswitch, 0, 0, 0, u4(0), u4(INT32_MIN), u4(INT32_MAX)},
                                    {Lookupswitch, 0, 0, 0, u4(0), u4(-1)}};
  for (const Data& code : broken) EXPECT_EQ(checked_instruction_length(code.bytes, 0), 0);
}

}  // namespace
}  // namespace heddle::classfile
