#include "src/workbench/class_finder.hpp"

#include <cstdlib>

#include "runtime/classfile/text/strings.hpp"
#include "src/jdk_home.hpp"

namespace heddle::cli {

void ClassFinder::open() {
  if (path_) return;
  const Jdk jdk = find_jdk(search_.jdk);
  image_.emplace(jdk.home + "/lib/modules");
  const char* variable = std::getenv("CLASSPATH");
  std::string path = search_.class_path.empty() && variable != nullptr ? variable : search_.class_path;
  for (const std::string& element : more_) path += ':' + element;
  path_.emplace(path, jdk.version);
}

const runtime::ModuleImage& ClassFinder::jdk_image() {
  open();
  return *image_;
}

std::optional<std::vector<uint8_t>> ClassFinder::find(const std::string& name) {
  open();
  if (const size_t slash = name.rfind('/'); slash != std::string::npos) {
    const auto bytes = image_->find(image_->module_of_package(name.substr(0, slash)), name + ".class");
    if (bytes) return std::vector(bytes->begin(), bytes->end());
  }
  std::optional<runtime::ClassPath::Found> found = path_->find(name);
  return found ? std::optional(std::move(found->bytes)) : std::nullopt;
}

classfile::ClassIndex::Finder ClassFinder::for_index() {
  return [this](std::string_view name) { return find(classfile::to_utf8(name)); };
}

}  // namespace heddle::cli
