#include "runtime/classfile/flow/reference_maps.hpp"

#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "tests/runtime/classfile/class_builder.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;
using Slots = std::vector<uint32_t>;

static_assert(std::is_trivially_destructible_v<ReferenceMaps> && std::is_trivially_destructible_v<ClassFile>);

Slots references(const ReferenceMaps& maps, uint32_t bci, const Slots& locals, const Slots& stack) {
  Slots slots;
  maps.for_each_reference(bci, locals, stack, [&](uint32_t slot) { slots.push_back(slot); });
  return slots;
}

class ReferenceMapsTest : public testing::Test {
 protected:
  ReferenceMaps maps_of(const MethodSpec& method) {
    b_.add_method(method);
    const ClassFile& file = b_.read();
    JdkHierarchy().verify(file);
    return {file, file.methods[0], arena_};
  }

  ClassBuilder b_{49};
  std::pmr::monotonic_buffer_resource arena_;
};

TEST_F(ReferenceMapsTest, ArgumentsAndUninitializedObjectsCount) {
  const ReferenceMaps maps = maps_of({.access = 0,
                                      .descriptor = "(J[I)V",
                                      .max_locals = 40,
                                      .code = {New, b_.class_ref("C"), Lload1, Aload3, Return, Return}});
  const Slots locals(40);
  EXPECT_EQ(maps.stack_depth(5), 4);
  EXPECT_EQ(references(maps, 5, locals, Slots(8)), (Slots{0, 3, 40, 43}));
  EXPECT_EQ(references(maps, 5, locals, Slots(3)), (Slots{0, 3, 40}));
  EXPECT_FALSE(maps.is_reachable(6));
}

TEST_F(ReferenceMapsTest, AHandlerSeesOnlyWhatIsAReferenceThroughoutItsRange) {
  const ReferenceMaps maps = maps_of({.descriptor = "(LA;LB;)V",
                                      .max_locals = 2,
                                      .code = {Iconst0, Istore0, Iconst0, Istore1, Return, Athrow},
                                      .handlers = {{0, 4, 5, 0}}});
  EXPECT_EQ(references(maps, 5, Slots(2), Slots(1)), (Slots{1, 2}));
}

TEST_F(ReferenceMapsTest, ASubroutineKeepsEachCallersReferences) {
  const ReferenceMaps maps = maps_of({.max_locals = 2,
                                      .code = {AconstNull, Astore0, Jsr, u2(13), Aload0, Pop,  // Returns to 5.
                                               Iconst0, Istore0, JsrW, u4(6), Return,          // Returns to 14.
                                               Astore1, Ret, 1}});
  EXPECT_EQ(references(maps, 15, {0, 0}, {5}), Slots{0});
  EXPECT_EQ(references(maps, 15, {0, 0}, {14}), Slots{});
  EXPECT_EQ(references(maps, 16, {0, 5}, {}), Slots{0});
  EXPECT_EQ(references(maps, 16, {5, 14}, {}), Slots{});
  EXPECT_EQ(references(maps, 5, {0, 5}, {}), Slots{0});
}

/// A random body and three subroutines, each a row of statements of one length. A body may call only later ones.
class RandomProgram {
 public:
  static constexpr int kVariables = 3;
  static constexpr int kBodies = 4;
  static constexpr int kLocals = kVariables + kBodies;

  explicit RandomProgram(std::mt19937& random) : random_(random) {
    for (int body = 0; body < kBodies; ++body) {
      add(body == 0 ? Data{} : Data{Astore, kVariables + body});
      for (int i = 2; i < kStatements; ++i) add(statement(body));
      // Now and then a subroutine returns from an outer one instead.
      add(body == 0 ? Data{Return} : Data{Ret, kVariables + (pick(8) == 0 ? 1 + pick(body) : body)});
    }
  }

  const Data& code() const { return code_; }

 private:
  static constexpr int kStatements = 7;
  static constexpr size_t kStatementLength = 4;

  int pick(int count) { return static_cast<int>(random_() % count); }

  void add(const Data& statement) {
    code_ += statement;
    while (code_.bytes.size() % kStatementLength != 0 || code_.bytes.empty()) code_ += Nop;
  }

  Data offset_to(int body, int statement, int opcode_position) const {
    return u2((body * kStatements + statement) * kStatementLength - code_.bytes.size() - opcode_position);
  }

  Data statement(int body) {
    const int choice = pick(body == 0 ? 10 : 20);
    if (choice < 2) return {AconstNull, Astore, pick(kVariables)};
    if (choice < 3) return {Iconst0, Istore, pick(kVariables)};
    if (choice < 4) return {Aload, pick(kVariables), Pop};
    if (choice < 5)
      return {Iconst0, Ifeq, offset_to(pick(6) == 0 ? pick(body + 1) : body, 1 + pick(kStatements - 1), 1)};
    if (choice < 11 && body + 1 < kBodies) return {Jsr, offset_to(body + 1 + pick(kBodies - body - 1), 0, 0)};
    return Nop;
  }

  std::mt19937& random_;
  Data code_;
};

/// Runs a `RandomProgram` with a moving collection before every instruction. Returns how many references it used.
int run_with_collections(const Code& code, const ReferenceMaps& maps, std::mt19937& random) {
  // A reference is the number of the step that last moved it. An int is a bci, to look like a return address.
  constexpr uint32_t kFirstStep = 1000;
  Slots locals(code.max_locals);
  Slots stack;
  const auto pop = [&] {
    const uint32_t value = stack.back();
    stack.pop_back();
    return value;
  };
  int uses = 0;
  for (uint32_t bci = 0, step = kFirstStep; step < kFirstStep + 300; ++step) {
    EXPECT_EQ(maps.stack_depth(bci), stack.size());
    maps.for_each_reference(bci, locals, stack, [&](uint32_t slot) {
      uint32_t& value = slot < locals.size() ? locals[slot] : stack[slot - locals.size()];
      EXPECT_EQ(value++, step) << "slot " << slot << " at " << bci << " is stale or no reference";
    });
    const Instruction instruction = decode(code.bytecode, bci);
    bci = instruction.next_bci();
    switch (instruction.opcode) {
      case AconstNull: stack.push_back(step + 1); break;
      case Iconst0: stack.push_back(random() % code.bytecode.size()); break;
      case Astore:
      case Istore: locals[instruction.index] = pop(); break;
      case Aload:
        stack.push_back(locals[instruction.index]);
        ++uses;
        break;
      case Pop: pop(); break;
      case Ifeq: bci = pop() % 2 == 0 ? instruction.target : bci; break;
      case Jsr: stack.push_back(std::exchange(bci, instruction.target)); break;
      case Ret: bci = locals[instruction.index]; break;
      case Return: return uses;
      default: break;
    }
  }
  return uses;
}

TEST(ReferenceMaps, AreExactForRandomVerifiedSubroutines) {
  std::mt19937 random(1);
  JdkHierarchy hierarchy;
  int uses = 0;
  for (int round = 0; round < 20000 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    ClassBuilder builder(49);
    builder.add_method({.max_locals = RandomProgram::kLocals, .code = RandomProgram(random).code()});
    const ClassFile& file = builder.read();
    try {
      hierarchy.verify(file);
    } catch (const VerifyError&) {
      continue;
    }
    std::pmr::monotonic_buffer_resource arena;
    uses += run_with_collections(*file.methods[0].code, ReferenceMaps(file, file.methods[0], arena), random);
  }
  EXPECT_GT(uses, 1000);
}

}  // namespace
}  // namespace heddle::classfile
