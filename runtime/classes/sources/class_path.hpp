#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/classes/sources/jar.hpp"

namespace heddle::runtime {

/// Replaces each element `*` or `dir/*` with that folder's `.jar` and `.JAR` files, as the `java` launcher does.
/// An element that matches nothing stays as it is.
std::string expand_wildcards(std::string_view class_path);

/// Folders and jars, searched in order and opened when a search first reaches them. A jar's `Class-Path` follows it.
/// As in Java, an element that is missing or is not a jar is skipped. Thread-safe.
class ClassPath {
 public:
  struct Found {
    std::vector<uint8_t> bytes;
    std::string origin;  ///< The folder or jar.
  };

  /// `class_path` is separated by colons and may have wildcards. An empty element is the current folder.
  /// `release` is as for `Jar`.
  explicit ClassPath(std::string_view class_path, int release = 0);

  /// Finds a class by a name such as "java/lang/Object". Throws `SourceError` if it is there but cannot be read.
  std::optional<Found> find(std::string_view class_name);
  /// Likewise for any file, such as "p/messages.properties".
  std::optional<Found> find_resource(std::string_view name);

 private:
  struct Element {
    std::string path;
    std::unique_ptr<Jar> jar;  ///< Null for a folder.
  };

  const Element* element(size_t index);
  void open(const std::string& path);

  int release_;
  std::mutex mutex_;
  std::deque<std::string> unopened_;
  std::deque<Element> opened_;
  std::set<std::string> seen_;  ///< Canonical paths, since jars may name each other.
};

}  // namespace heddle::runtime
