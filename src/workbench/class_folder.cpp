#include "src/workbench/class_folder.hpp"

#include <algorithm>
#include <climits>

#include "runtime/classfile/text/strings.hpp"
#include "src/errors.hpp"
#include "src/files/output_file.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

/// Such as "META-INF/versions/11/", or nothing.
std::string_view release_folder(std::string_view origin) {
  constexpr std::string_view kVersions = "META-INF/versions/";
  const size_t start = origin.rfind(kVersions);
  if (start == std::string_view::npos) return {};
  const size_t end = origin.find_first_not_of("0123456789", start + kVersions.size());
  return end != std::string_view::npos && origin[end] == '/' ? origin.substr(start, end + 1 - start) : "";
}

bool stays_inside(const fs::path& relative) {
  const auto is_unfit = [](const fs::path& part) { return part == ".." || part.native().size() > NAME_MAX; };
  return relative.is_relative() && std::none_of(relative.begin(), relative.end(), is_unfit);
}

}  // namespace

void for_each_file(const fs::path& folder, std::string_view extension,
                   const std::function<void(const fs::path&)>& visit) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!entry.is_symlink() && entry.is_directory()) {
      names.push_back(name + '/');
    } else if (name.ends_with(extension)) {
      names.push_back(name);
    }
  }
  if (error) fail("cannot read '{}': {}", folder.native(), error.message());
  std::sort(names.begin(), names.end());
  for (const std::string& name : names)
    name.ends_with('/') ? for_each_file(folder / name, extension, visit) : visit(folder / name);
}

void ClassFolder::write(const classfile::ClassDef& definition, std::string_view origin, std::string_view content) {
  const auto refuse = [&](std::string_view why) {
    throw classfile::AssemblyError(definition.position, fmt::format("the class {} {}", definition.name, why));
  };
  const std::string relative =
      fmt::format("{}{}{}", release_folder(origin), classfile::to_utf8(definition.name), extension_);
  if (!stays_inside(relative)) refuse("cannot give its name to a file");
  if (!written_.insert(std::hash<std::string>()(relative)).second) refuse("is there twice; the first was kept");
  const fs::path path = folder_ / relative;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) fail("cannot create '{}': {}", path.parent_path().native(), error.message());
  OutputFile::write_now(path, content);
}

}  // namespace heddle::cli
