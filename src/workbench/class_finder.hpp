#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/classes/sources/class_path.hpp"
#include "runtime/classes/sources/module_image.hpp"
#include "runtime/classfile/edit/class_index.hpp"
#include "src/commands/class_search.hpp"

namespace heddle::cli {

/// Finds classes in the JDK and then on the class path. Both are opened when first needed.
class ClassFinder {
 public:
  /// `more` are folders and jars to search last.
  explicit ClassFinder(ClassSearch search, std::vector<std::string> more = {})
      : search_(std::move(search)), more_(std::move(more)) {}

  /// By a name with slashes, in UTF-8.
  std::optional<std::vector<uint8_t>> find(const std::string& name);
  const runtime::ModuleImage& jdk_image();
  /// This finder must outlive the result.
  classfile::ClassIndex::Finder for_index();

 private:
  void open();

  ClassSearch search_;
  std::vector<std::string> more_;
  std::optional<runtime::ModuleImage> image_;
  std::optional<runtime::ClassPath> path_;
};

}  // namespace heddle::cli
