#pragma once

// Folders with a file for each class, whether of text or of bytes.

#include <filesystem>
#include <functional>
#include <set>
#include <string>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::cli {

/// Calls `visit` for each file below `folder` whose name ends so, in alphabetical order. Follows no link to a folder.
void for_each_file(const std::filesystem::path& folder, std::string_view extension,
                   const std::function<void(const std::filesystem::path&)>& visit);

/// Puts each class at the path that its name gives.
class ClassFolder {
 public:
  ClassFolder(std::string folder, std::string_view extension) : folder_(std::move(folder)), extension_(extension) {}

  /// Replaces the file atomically. `origin` is the path that the class came from: a class from a multi-release jar's
  /// `META-INF/versions/N` stays below that. Throws `AssemblyError` if the name is unfit or has been written before,
  /// and another error if the folder cannot be written.
  void write(const classfile::ClassDef& definition, std::string_view origin, std::string_view content);

 private:
  std::filesystem::path folder_;
  std::string_view extension_;
  std::set<size_t> written_;  ///< Hashes of paths, to keep memory small.
};

}  // namespace heddle::cli
