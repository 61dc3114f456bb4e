#include <gtest/gtest.h>
#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

#include "runtime/classes/sources/class_path.hpp"
#include "runtime/classes/sources/module_image.hpp"

namespace heddle::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kImage = HEDDLE_BUILD_JDK "/lib/modules";
constexpr const char* kManifest = "META-INF/MANIFEST.MF";

std::string text_of(const std::optional<std::vector<uint8_t>>& bytes) {
  return bytes ? std::string(bytes->begin(), bytes->end()) : "(absent)";
}

std::string text_of(const std::optional<ClassPath::Found>& found) { return found ? text_of(found->bytes) : "(absent)"; }

template <typename Action>
std::string error_of(Action action) {
  try {
    action();
    return "";
  } catch (const SourceError& error) {
    return error.what();
  }
}

class Sources : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }

  std::string write(const std::string& name, std::string_view content) const {
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

  std::string write_jar(const std::string& name, const std::map<std::string, std::string>& entries) const {
    zip_t* archive = zip_open(write(name, "").c_str(), ZIP_TRUNCATE, nullptr);
    for (const auto& [entry, content] : entries) {
      zip_file_add(archive, entry.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    }
    EXPECT_EQ(zip_close(archive), 0);
    return path(name);
  }

  static std::string start_of(const std::string& file, size_t size) {
    const MappedFile mapped(file);
    return {reinterpret_cast<const char*>(mapped.bytes().data()), std::min(size, mapped.bytes().size())};
  }

 private:
  std::string folder_ = testing::TempDir() + "heddle-sources-XXXXXX";
};

TEST(ModuleImage, FindsEveryResourceAndNothingElse) {
  const ModuleImage image(kImage);
  for (const auto& resource : image.resources())
    ASSERT_TRUE(image.find(resource.module, resource.path)) << resource.path;
  EXPECT_EQ(image.find("java.base", "java/lang/Object.class").value()[0], 0xca);
  EXPECT_FALSE(image.find("java.sql", "java/lang/Object.class"));
  for (int i = 0; i < 1000; ++i) ASSERT_FALSE(image.find("java.base", "java/lang/Object.class" + std::to_string(i)));
}

TEST(ModuleImage, KnowsWhichModuleHasAPackage) {
  const ModuleImage image(kImage);
  EXPECT_EQ(image.module_of_package("java/util"), "java.base");
  EXPECT_EQ(image.module_of_package("java.util.logging"), "java.logging");
  for (const char* package : {"java", "no/such", ""}) EXPECT_EQ(image.module_of_package(package), "");
}

TEST_F(Sources, ABadImageIsRefusedByName) {
  const auto refusal = [&](const std::string& file) { return error_of([&] { ModuleImage(file).resources(); }); };
  EXPECT_EQ(refusal(path("none")), "cannot read " + path("none") + ": No such file or directory");
  EXPECT_TRUE(refusal(write("empty", "")).ends_with("it is not a module image"));
  EXPECT_TRUE(refusal(write("short", start_of(kImage, 1000))).ends_with("truncated or damaged"));
}

TEST_F(Sources, ACompressedImageIsRefusedByName) {
  std::string image;
  // The header, then a table with one entry, its location "/m/f" with a compressed size, and the strings.
  for (const uint32_t word : {0xcafedadaU, 0x10000U, 0U, 1U, 1U, 7U, 5U, ~0U, 0U}) {
    image.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  image.append("\x08\x01\x18\x03\x30\x01\0\0m\0f\0", 12);
  EXPECT_NE(error_of([&] { ModuleImage(write("modules", image)).find("m", "f"); }).find("--compress"),
            std::string::npos);
}

TEST(Manifest, JoinsContinuationsAndStopsAtTheFirstSection) {
  const Manifest manifest(
      "main-class: p.Ma\r\n in \r\nClass-Path: a.jar  li\n b/b.jar\r\rName: x\nMulti-Release: true\n");
  EXPECT_EQ(manifest.main_class(), "p.Main");
  EXPECT_EQ(manifest.class_path(), (std::vector<std::string>{"a.jar", "lib/b.jar"}));
  EXPECT_FALSE(manifest.is_multi_release());
  EXPECT_FALSE(Manifest("Main-Class: Unterminated").main_class());
  EXPECT_THROW(Manifest("Main-Class:NoSpace\n"), SourceError);
  EXPECT_THROW(Manifest(" orphan: x\n"), SourceError);
}

TEST_F(Sources, AMultiReleaseJarGivesTheNewestVersionThatFits) {
  std::map<std::string, std::string> entries = {
      {"A", "base"}, {"META-INF/versions/11/A", "11"}, {"META-INF/versions/21/A", "21"}};
  EXPECT_EQ(text_of(Jar(write_jar("plain.jar", entries), 17).find("A")), "base");
  entries[kManifest] = "Multi-Release: true\n";
  const std::string jar = write_jar("multi.jar", entries);
  EXPECT_EQ(text_of(Jar(jar).find("A")), "base");
  EXPECT_EQ(text_of(Jar(jar, 17).find("A")), "11");
  EXPECT_EQ(text_of(Jar(jar, 25).find("A")), "21");
  EXPECT_EQ(Jar(jar).entry_names().size(), 4);
}

TEST_F(Sources, ADamagedJarIsReported) {
  EXPECT_EQ(error_of([&] { Jar(write("text.jar", "text")).path(); }),
            "cannot read " + path("text.jar") + ": Not a zip archive");
  std::string bytes = start_of(write_jar("good.jar", {{"A", std::string(5000, 'a')}}), SIZE_MAX);
  bytes[35] ^= 0x55;
  EXPECT_TRUE(error_of([&] { Jar(write("bad.jar", bytes)).find("A"); }).starts_with("cannot read A in "));
}

TEST_F(Sources, AJarMayFollowALaunchScript) {
  const std::string jar = start_of(write_jar("app.jar", {{kManifest, "Main-Class: Main\n"}, {"A", "a"}}), SIZE_MAX);
  const Jar executable(write("app", "#!/bin/sh\nexec java -jar \"$0\"\n" + jar));
  EXPECT_EQ(executable.manifest().main_class(), "Main");
  EXPECT_EQ(text_of(executable.find("A")), "a");
}

TEST_F(Sources, AClassPathIsSearchedInOrderThroughManifests) {
  write_jar("app.jar", {{kManifest, "Class-Path: my%20lib/lib.jar classes/ other\n"}, {"p/A.class", "app"}});
  write_jar("my lib/lib.jar", {{kManifest, "Class-Path: ../app.jar\n"}, {"p/A.class", "lib"}, {"p/B.class", "lib"}});
  write("classes/C.class", "classes");
  write("other/D.class", "other");
  write("last/p/B.class", "last");
  write("last/E.class", "last");
  ClassPath class_path(path("missing") + ":" + write("junk.jar", "junk") + ":" + path("app.jar") + ":" + path("last"));
  EXPECT_EQ(text_of(class_path.find("p/A")), "app");
  EXPECT_EQ(text_of(class_path.find("p/B")), "lib");
  EXPECT_EQ(text_of(class_path.find("C")), "classes");
  EXPECT_EQ(class_path.find("E").value().origin, path("last"));
  EXPECT_FALSE(class_path.find("D"));
  EXPECT_FALSE(class_path.find("../other/D"));
  EXPECT_FALSE(class_path.find(path("other/D")));
}

TEST_F(Sources, WildcardsExpandToJarsOnly) {
  write("lib/notes.txt", "");
  write("lib/deeper/b.jar", "");
  const std::string jar = write("lib/a.JAR", "");
  EXPECT_EQ(expand_wildcards("x::" + path("lib/*") + ":"), "x::" + jar + ":");
  for (const std::string& kept : {path("none/*"), path("lib/*.jar"), std::string()})
    EXPECT_EQ(expand_wildcards(kept), kept);
}

TEST_F(Sources, ThreadsMayShareAClassPath) {
  const std::string content(100000, 'x');
  write_jar("a.jar", {{"A.class", content}});
  write_jar("b.jar", {{"B.class", "b"}});
  ClassPath class_path(path("*"));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 50; ++i)
        EXPECT_EQ(text_of(class_path.find("A")) + text_of(class_path.find("B")), content + "b");
    });
  }
}

}  // namespace
}  // namespace heddle::runtime
