#include "runtime/classfile/module_descriptor.hpp"

#include "runtime/classfile/format_checks.hpp"

namespace heddle::classfile {
namespace {

class ModuleReader {
 public:
  ModuleReader(const ClassFile& file, const Attribute& attribute) : file_(file), in_(attribute.bytes) {}

  ModuleDescriptor module() {
    ModuleDescriptor result;
    result.name = name(Tag::Module);
    result.flags = in_.u2();
    result.version = version();
    for (int count = in_.u2(); count > 0; --count)
      result.requirements.push_back({name(Tag::Module), in_.u2(), version()});
    result.exports = grants();
    result.opens = grants();
    result.uses = names(Tag::Class);
    for (int count = in_.u2(); count > 0; --count) result.provides.push_back({name(Tag::Class), names(Tag::Class)});
    if (!in_.at_end()) reject(file_, "Wrong Module attribute length");
    return result;
  }

  std::string_view name(Tag tag) {
    const uint16_t index = in_.u2();
    require_tag(file_, index, tag, "module descriptor");
    if (tag == Tag::Module) return file_.pool.module_name(index);
    return tag == Tag::Package ? file_.pool.package_name(index) : file_.pool.class_name(index);
  }

  std::vector<std::string_view> names(Tag tag) {
    std::vector<std::string_view> result;
    for (int count = in_.u2(); count > 0; --count) result.push_back(name(tag));
    return result;
  }

 private:
  std::string_view version() {
    const uint16_t index = in_.u2();
    if (index == 0) return {};
    require_tag(file_, index, Tag::Utf8, "module version");
    return file_.pool.utf8(index);
  }

  std::vector<ModuleDescriptor::PackageGrant> grants() {
    std::vector<ModuleDescriptor::PackageGrant> result;
    for (int count = in_.u2(); count > 0; --count) result.push_back({name(Tag::Package), in_.u2(), names(Tag::Module)});
    return result;
  }

  const ClassFile& file_;
  ByteReader in_;
};

}  // namespace

ModuleDescriptor decode_module(const ClassFile& file) {
  const Attribute* module = find_attribute(file.attributes, AttributeKind::Module);
  if (module == nullptr) reject(file, "Missing Module attribute");
  ModuleDescriptor result = ModuleReader(file, *module).module();
  if (const Attribute* packages = find_attribute(file.attributes, AttributeKind::ModulePackages)) {
    result.packages = ModuleReader(file, *packages).names(Tag::Package);
  }
  if (const Attribute* main_class = find_attribute(file.attributes, AttributeKind::ModuleMainClass)) {
    result.main_class = ModuleReader(file, *main_class).name(Tag::Class);
  }
  return result;
}

}  // namespace heddle::classfile
