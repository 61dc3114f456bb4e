#pragma once

#include <string>

namespace heddle::cli {

/// An installed class library that Heddle can boot.
struct Jdk {
  std::string home;          ///< Absolute, with no symbolic links.
  std::string full_version;  ///< Such as "17.0.2".
  int version = 0;           ///< The feature release.
};

/// The JDK in `requested` or, if that is empty, in `JAVA_HOME` or around the `java` on `PATH`. Throws if the first of
/// those that is given is not a supported JDK.
Jdk find_jdk(const std::string& requested);

}  // namespace heddle::cli
