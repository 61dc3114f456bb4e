#include "src/workbench/class_inputs.hpp"

#include <algorithm>

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/load.hpp"
#include "src/errors.hpp"
#include "src/files/text_file.hpp"
#include "src/workbench/class_folder.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using classfile::as_text;
using classfile::kMaxClassFileBytes;

constexpr std::string_view kExtension = ".class";

void visit_jar(const std::string& path, const VisitClass& visit) {
  const runtime::Jar jar(path);
  for (const std::string& entry : jar.entry_names()) {
    if (!entry.ends_with(kExtension)) continue;
    visit(fmt::format("{}!/{}", path, entry),
          [&] { return std::string(as_text(jar.find(entry, kMaxClassFileBytes).value())); });
  }
}

bool visit_module(const std::string& module, const runtime::ModuleImage& image, const VisitClass& visit) {
  if (!image.find(module, "module-info.class")) return false;
  std::vector<std::string> paths;
  for (runtime::ModuleImage::Resource& resource : image.resources()) {
    if (resource.module == module && resource.path.ends_with(kExtension)) paths.push_back(std::move(resource.path));
  }
  std::sort(paths.begin(), paths.end());
  for (const std::string& path : paths) {
    visit(fmt::format("{}/{}", module, path), [&] { return std::string(as_text(image.find(module, path).value())); });
  }
  return true;
}

/// Takes dots for slashes, and also for the dollar signs of a nested class.
bool visit_named_class(const std::string& input, ClassFinder& finder, const VisitClass& visit) {
  std::string name = input;
  std::replace(name.begin(), name.end(), '.', '/');
  while (true) {
    if (const auto bytes = finder.find(name)) {
      visit(input, [&] { return std::string(as_text(*bytes)); });
      return true;
    }
    const size_t slash = name.rfind('/');
    if (slash == std::string::npos) return false;
    name[slash] = '$';
  }
}

}  // namespace

void for_each_class(const std::string& input, ClassFinder& finder, const VisitClass& visit) {
  const auto visit_file = [&](const fs::path& path) {
    visit(path, [&] { return read_bytes(path, kMaxClassFileBytes); });
  };
  std::error_code absent;
  const fs::file_status status = fs::status(input, absent);
  if (fs::is_directory(status)) return for_each_file(input, kExtension, visit_file);
  if (input.ends_with(kExtension) || fs::is_other(status)) return visit_file(input);
  if (fs::exists(status)) return visit_jar(input, visit);
  if (!visit_module(input, finder.jdk_image(), visit) && !visit_named_class(input, finder, visit)) {
    fail("'{}' is not a file, a folder, a module of the JDK, or a class of the JDK or the class path", input);
  }
}

}  // namespace heddle::cli
