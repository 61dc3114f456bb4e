#include "src/commands/parser.hpp"
#include "src/files/text_file.hpp"
#include "tests/src/fixtures.hpp"

namespace heddle::cli {
namespace {

using Words = std::vector<std::string>;

class Parser : public testing::Test {
 protected:
  bool parse(const Words& words) { return heddle_parse_arguments({"try", "a trial"}, syntax, words); }

  bool quiet = false;
  uint64_t count = 7;
  std::string file;
  Words list;
  Words program;
  Syntax syntax{{{"--quiet", "", "say less", &quiet},
                 {"-n,--count", "N", "how many", &count},
                 {"--item", "X", "one more", &list},
                 {"FILE", "", "a plan", &file, false, ".toml"}},
                &program};
};

TEST_F(Parser, SeparatesItsOwnOptionsFromTheVmsAndTheProgram) {
  ASSERT_TRUE(parse({"--item", "-Xa", "-cp", "dir", "--quiet", "--item=[b,c]", "-ea", "-n", "3", "Main", "--quiet"}));
  EXPECT_TRUE(quiet);
  EXPECT_EQ(count, 3U);
  EXPECT_EQ(list, (Words{"-Xa", "[b,c]"}));
  EXPECT_EQ(program, (Words{"-cp", "dir", "-ea", "Main", "--quiet"}));
}

TEST_F(Parser, TellsAPositionalArgumentByItsEnding) {
  ASSERT_TRUE(parse({"plan.toml", "--count=2"}));
  EXPECT_EQ(file, "plan.toml");
  EXPECT_EQ(count, 2U);
  EXPECT_TRUE(program.empty());
}

TEST_F(Parser, TakesManyPositionalArguments) {
  syntax = {{{"FILES", "", "inputs", &list, true}, {"--quiet", "", "", &quiet}}};
  EXPECT_EQ(error_of([&] { parse({}); }), "FILES is required (see heddle try --help)");
  ASSERT_TRUE(parse({"a", "b", "--quiet", "c"}));
  EXPECT_EQ(list, (Words{"a", "b", "c"}));
}

TEST_F(Parser, NamesMistakes) {
  EXPECT_EQ(error_of([&] {
              parse({"--cont", "1"});
            }),
            "unknown option '--cont'; did you mean '--count'? (heddle try --help shows them all)");
  EXPECT_EQ(error_of([&] { parse({"-n", "-1"}); }), "--count -1: expected a whole number");
}

using TextFiles = InEmptyFolder;

TEST_F(TextFiles, ReadAlikeHoweverTheyWereSaved) {
  write_file("f", "\xEF\xBB\xBFx\r\ny\rz\n");
  EXPECT_EQ(read_text_file("f", 100), "x\ny\nz\n");
  EXPECT_EQ(error_of([] { read_text_file("/dev/zero", 100); }), "'/dev/zero' is larger than the limit of 100 B");
}

}  // namespace
}  // namespace heddle::cli
