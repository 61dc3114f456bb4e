#pragma once

#include <string>

#include "src/commands/command.hpp"

namespace heddle::cli {

/// Where a tool looks for classes by name.
struct ClassSearch {
  std::string jdk;
  std::string class_path;  ///< If empty, `CLASSPATH` or else the current folder.

  Argument jdk_argument() {
    return {"--jdk", "DIR", "the class library; default JAVA_HOME, then the java on PATH", &jdk};
  }
  Argument class_path_argument() {
    return {"--class-path", "PATH", "where to find classes (also -cp); default CLASSPATH, then .", &class_path};
  }
};

}  // namespace heddle::cli
