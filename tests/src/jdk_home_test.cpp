#include "src/jdk_home.hpp"

#include "tests/src/fixtures.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

class FindJdk : public InEmptyFolder {
 protected:
  static void make_jdk(const std::string& home, const std::string& version) {
    write_file(home + "/lib/modules");
    write_file(home + "/release", "JAVA_VERSION_DATE=\"2020\"\nJAVA_VERSION=\"" + version + "\"\n");
    write_file(home + "/bin/java");
    fs::permissions(home + "/bin/java", fs::perms::owner_all);
  }
};

TEST_F(FindJdk, PrefersTheOptionThenJavaHomeThenThePath) {
  make_jdk("option", "17");
  make_jdk("home", "17.0.1");
  make_jdk("path", "17.0.2");
  fs::create_directory("links");
  fs::create_symlink("../path/bin/java", "links/java");
  fs::create_directory("shim");
  fs::copy_file("path/bin/java", "heddle");
  fs::create_symlink("../heddle", "shim/java");
  setenv("PATH", "absent:shim:links", 1);
  EXPECT_EQ(find_jdk("").home, fs::canonical("path").string());
  setenv("JAVA_HOME", "home", 1);
  EXPECT_EQ(find_jdk("").full_version, "17.0.1");
  EXPECT_EQ(find_jdk("option").full_version, "17");
  EXPECT_EQ(find_jdk("option").version, 17);
}

TEST_F(FindJdk, RefusesByName) {
  make_jdk("eleven", "11.0.2");
  write_file("eight/jre/lib/rt.jar");
  write_file("bare/lib/modules");
  setenv("PATH", "absent", 1);
  const std::pair<const char*, const char*> cases[] = {
      {"eleven", "'eleven' (from --jdk) is JDK 11.0.2, which is not supported"},
      {"eight", "'eight' (from --jdk) is Java 8 or older: it has rt.jar"},
      {"bare", "'bare' (from --jdk) has no 'release' file"},
      {".", "'.' (from --jdk) is not a JDK"},
      {"absent", "'absent' (from --jdk) cannot be opened"},
      {"", "found no java on PATH"},
  };
  for (const auto& refusal : cases) {
    const std::string error = error_of([&] { find_jdk(refusal.first); });
    EXPECT_TRUE(error.starts_with(refusal.second)) << error;
  }
}

}  // namespace
}  // namespace heddle::cli
