#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace heddle::cli {

/// The message of the exception that `action` throws.
template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Runs a test in an empty folder, with none of the variables that `java` reads.
class InEmptyFolder : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"CLASSPATH", "JAVA_HOME", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
      unsetenv(name);
    }
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::filesystem::current_path(folder_);
  }

  void TearDown() override {
    std::filesystem::current_path(previous_);
    std::filesystem::remove_all(folder_);
  }

  static void write_file(const std::string& path, const std::string& content = "") {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    std::ofstream(path) << content;
  }

  static std::string read_file(const std::string& path) {
    std::string content;
    std::getline(std::ifstream(path), content, '\0');
    return content;
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::string folder_ = testing::TempDir() + "heddle-XXXXXX";
};

}  // namespace heddle::cli
