#include "tests/runtime/classfile/jdk_classes.hpp"

#include <cstdlib>

namespace heddle::classfile {
namespace {

std::string_view package_of(std::string_view name) {
  const size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

}  // namespace

const runtime::ModuleImage& jdk_image() {
  const char* home = std::getenv("HEDDLE_TEST_JDK");
  static const runtime::ModuleImage image(std::string(home != nullptr ? home : HEDDLE_BUILD_JDK) + "/lib/modules");
  return image;
}

void JdkHierarchy::set_current(const ClassFile& file) {
  // A mutated class may take the name of one of its own ancestors.
  for (std::string_view above = file.super_name; !above.empty(); above = find(above).super_name) {
    if (above == file.name) throw NotFound("a class cannot be its own superclass");
  }
  current_ = &file;
}

void JdkHierarchy::verify(const ClassFile& file) {
  set_current(file);
  requests_.clear();
  classfile::verify(file, *this);
}

const ClassFile& JdkHierarchy::find(std::string_view name) {
  if (const auto known = loaded_.find(name); known != loaded_.end()) return *known->second;
  const auto bytes = jdk_image().find(jdk_image().module_of_package(package_of(name)), std::string(name) + ".class");
  if (!bytes) throw NotFound(std::string(name));
  const ClassFile& file = read_class(*bytes, arena_, {.trusted = true});
  loaded_[file.name] = &file;
  return file;
}

ClassHierarchy::Class JdkHierarchy::load(std::string_view name) {
  requests_.emplace_back(name);
  return &find(name);
}

ClassHierarchy::Class JdkHierarchy::superclass(Class type) {
  const std::string_view super_name = file_of(type).super_name;
  if (super_name.empty()) return nullptr;
  return super_name == current_->name ? current_ : &find(super_name);
}

bool JdkHierarchy::is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) {
  for (; type != nullptr; type = superclass(type)) {
    const ClassFile& file = file_of(type);
    for (const Member& member : descriptor.starts_with('(') ? file.methods : file.fields) {
      if (member.name != name || member.descriptor != descriptor) continue;
      return (member.access & kAccProtected) != 0 && package_of(file.name) != package_of(current_->name);
    }
  }
  return false;
}

}  // namespace heddle::classfile
