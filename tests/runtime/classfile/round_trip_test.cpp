// Properties of the workbench, on real classes and on random ones from fixed seeds.

#include "tests/runtime/classfile/round_trip.hpp"

#include <gtest/gtest.h>

#include <random>

#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/classfile/text/printer.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {
namespace {

using enum Opcode;

/// Makes classes that verify, with awkward names and constants and with jumps anywhere.
class RandomClasses {
 public:
  explicit RandomClasses(uint32_t seed) : random_(seed) {}

  ClassDef next() {
    ClassDef result{.major_version = static_cast<uint16_t>(49 + below(21)), .name = name()};
    for (int i = below(4); i > 0; --i)
      result.fields.push_back({kAccStatic, name() + std::to_string(i), 'L' + name() + ';'});
    for (int i = below(4); i > 0; --i)
      result.methods.push_back({kAccStatic, name() + std::to_string(i), "(I)V", body()});
    result.fields.push_back({kAccPublic, "enum", "I"});
    return result;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  std::string name() {
    constexpr std::u16string_view kPieces[] = {u"a",  u"public", u"interface",  u"any",    u"0x1", u" ",
                                               u"\"", u"\\",     u"(",          u"{",      u",",   u":",
                                               u"\n", u"\u00e9", u"\U0001f600", u"\ufeff", u"int"};
    std::u16string text;
    for (int i = below(3); i >= 0; --i) text += kPieces[below(std::size(kPieces))];
    return to_modified_utf8(text);
  }

  Constant loadable() {
    std::u16string text(below(6), u'\0');
    for (char16_t& unit : text) unit = below(2) == 0 ? below(0x100) : below(0x10000);
    // Setting the exponent's bits makes NaNs of every kind.
    const uint64_t bits = random_() | (below(4) == 0 ? 0x7ff000007f800000 : 0);
    switch (below(6)) {
      case 0: return Constant::of_int(static_cast<int32_t>(bits));
      case 1: return Constant::of_long(static_cast<int64_t>(bits));
      case 2: return {.tag = Tag::Float, .bits = static_cast<uint32_t>(bits)};
      case 3: return {.tag = Tag::Double, .bits = bits};
      case 4: return Constant::of_class(name());
      default: return Constant::of_string(to_modified_utf8(text));
    }
  }

  /// Blocks that leave the stack empty. Only local 0 is read, so the others may merge in any way.
  Body body() {
    Body result;
    const int blocks = 1 + below(12);
    const auto label = [&] { return 'b' + std::to_string(below(blocks)); };
    const auto add = [&](Op op) { result.statements.emplace_back(std::move(op)); };
    for (int block = 0; block < blocks; ++block) {
      result.statements.emplace_back(Label{'b' + std::to_string(block)});
      result.statements.emplace_back(Line{static_cast<uint16_t>(below(65536))});
      const Constant constant = loadable();
      add({.opcode = Ldc, .constant = constant});
      constexpr Opcode kStores[] = {Istore, Fstore, Lstore, Dstore, Astore, Astore};
      const Opcode store = kStores[static_cast<int>(constant.tag) - static_cast<int>(Tag::Integer)];
      add({.opcode = store, .local = static_cast<uint16_t>(1 + below(below(8) == 0 ? 400 : 5))});
      add({.opcode = Invokestatic, .constant = Constant::of_member(name(), name(), "()V")});
      if (below(400) == 0) result.statements.insert(result.statements.end(), 33000 / (1 + blocks / 6), Op{});
      add({.opcode = Iload0});
      constexpr Opcode kEnds[] = {Pop, Ifeq, Ifge, Ifle, Tableswitch, Lookupswitch};
      add({.opcode = kEnds[below(6)], .target = label(), .cases = {{below(5), label()}, {-1 - below(5), label()}}});
    }
    add({.opcode = Return});
    result.statements.emplace_back(Label{"handler"});
    add({.opcode = Athrow});
    if (below(2) == 0) result.catches.push_back({{}, label(), "handler", "handler"});
    return result;
  }

  std::mt19937_64 random_;
};

TEST(RoundTrip, RandomClassesSurviveTextAndBytes) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const ClassDef definition = RandomClasses(seed).next();
    ClassIndex index = jdk_index();
    const std::vector<uint8_t> bytes = save_class(definition, index);
    ASSERT_EQ(assemble(print_class(definition)), bytes);
    ASSERT_NO_THROW(exercise_round_trips(bytes));
    const std::string plain = disassemble(bytes);
    ASSERT_EQ(disassemble(assemble(plain)), plain);
  }
}

TEST(RoundTrip, AFortiethOfTheJdkComesBackExactlyAndVerifiesFromPlainText) {
  size_t count = 0;
  for (const auto& resource : jdk_image().resources()) {
    if (!resource.path.ends_with(".class") || ++count % 40 != 0) continue;
    SCOPED_TRACE(resource.path);
    const Bytes bytes = *jdk_image().find(resource.module, resource.path);
    ASSERT_TRUE(std::ranges::equal(assemble(disassemble(bytes, {.exact = true})), bytes));
    const std::vector<uint8_t> again = assemble(disassemble(bytes));
    std::pmr::monotonic_buffer_resource arena;
    ASSERT_NO_THROW(JdkHierarchy().verify(read_any_class(again, arena)));
  }
  EXPECT_GT(count, 5000);
}

TEST(RoundTrip, MutatedClassesComeBackExactly) {
  std::mt19937 random(1);
  int well_formed = 0;
  for (const char* name : {"java/util/Optional", "java/lang/Deprecated", "java/util/TimerThread"}) {
    const Bytes original = jdk_image().find("java.base", std::string(name) + ".class").value();
    for (int round = 0; round < 500; ++round) {
      std::vector<uint8_t> bytes(original.begin(), original.end());
      bytes[random() % bytes.size()] += random() % 2 == 0 ? random() : random() % 5 - 2;
      try {
        load_class(bytes);
      } catch (const FormatError&) {
        continue;
      }
      ++well_formed;
      ASSERT_NO_THROW(exercise_round_trips(bytes)) << name << ", round " << round;
    }
  }
  EXPECT_GT(well_formed, 300);
}

TEST(RoundTrip, MutatedTextIsRefusedOrAssembledWhole) {
  std::mt19937 random(1);
  const std::string original = sample("format1.j");
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = original;
    text.replace(random() % text.size(), random() % 4, original.substr(random() % original.size(), random() % 4));
    ASSERT_NO_THROW(accepted += exercise_text(text) ? 1 : 0) << "round " << round;
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 1900);
}

}  // namespace
}  // namespace heddle::classfile
