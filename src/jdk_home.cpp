#include "src/jdk_home.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/classes/jdk_facts.hpp"
#include "src/errors.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

bool has_file(const fs::path& folder, const char* name) { return access((folder / name).c_str(), F_OK) == 0; }

std::string release_version(const fs::path& home) {
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  std::ifstream release(home / "release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(kKey)) return line.substr(kKey.size(), line.find('"', kKey.size()) - kKey.size());
  }
  return {};
}

/// `origin` says where `folder` was named, so that an error tells the user what to change.
Jdk inspect(const fs::path& folder, std::string_view origin) {
  const auto refuse = [&](std::string_view problem) {
    fail("'{}' (from {}) {}; name a JDK {} with --jdk or JAVA_HOME", folder.string(), origin, problem,
         fmt::join(runtime::kSupportedJdks, " or "));
  };
  std::error_code error;
  const fs::path home = fs::canonical(folder, error);
  if (error) refuse(fmt::format("cannot be opened: {}", error.message()));
  if (!has_file(home, "lib/modules")) {
    if (has_file(home, "lib/rt.jar") || has_file(home, "jre/lib/rt.jar")) {
      refuse("is Java 8 or older: it has rt.jar and no module image");
    }
    refuse("is not a JDK: it has no lib/modules");
  }
  Jdk jdk{.home = home, .full_version = release_version(home)};
  std::from_chars(jdk.full_version.data(), jdk.full_version.data() + jdk.full_version.size(), jdk.version);
  if (jdk.version == 0) refuse("has no 'release' file that gives its JAVA_VERSION");
  if (std::ranges::count(runtime::kSupportedJdks, jdk.version) == 0) {
    refuse(fmt::format("is JDK {}, which is not supported", jdk.full_version));
  }
  return jdk;
}

}  // namespace

Jdk find_jdk(const std::string& requested) {
  if (!requested.empty()) return inspect(requested, "--jdk");
  if (const char* home = std::getenv("JAVA_HOME"); home != nullptr && *home != '\0') return inspect(home, "JAVA_HOME");
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!has_file(folder, "java")) continue;
    std::error_code error;
    const fs::path java = fs::canonical(fs::path(folder) / "java", error);
    if (java.filename() == "heddle") continue;  // Heddle's own `java` is a link to it, and lies in no JDK.
    if (fs::is_regular_file(java, error) && access(java.c_str(), X_OK) == 0) {
      return inspect(java.parent_path().parent_path(), "the java on PATH");
    }
  }
  fail("found no java on PATH; install a JDK {}, or name one with --jdk or JAVA_HOME",
       fmt::join(runtime::kSupportedJdks, " or "));
}

}  // namespace heddle::cli
