#include "runtime/classes/modules.hpp"

#include <algorithm>
#include <mutex>

#include "runtime/classes/loader.hpp"

namespace heddle::runtime {
namespace {

bool contains(const MetadataVector<ModuleId>& ids, const Module& module) {
  return std::find(ids.begin(), ids.end(), module.id) != ids.end();
}

void add(MetadataVector<ModuleId>& ids, bool& all_unnamed, const Module* module) {
  const std::lock_guard guard(dictionary_lock);
  if (module == nullptr) {
    all_unnamed = true;
  } else if (!contains(ids, *module)) {
    ids.push_back(module->id);
  }
}

}  // namespace

std::string_view package_of(std::string_view class_name) {
  const size_t slash = class_name.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : class_name.substr(0, slash);
}

bool can_read(const Module& from, const Module& to) {
  if (&from == &to || !from.is_named() || &to == &java_base()) return true;
  const std::lock_guard guard(dictionary_lock);
  return (from.reads_all_unnamed && !to.is_named()) || contains(from.reads, to);
}

bool is_exported_to(const Package& package, const Module& to) {
  if (package.module == &to || !package.module->is_named()) return true;
  const std::lock_guard guard(dictionary_lock);
  return package.module->is_open || package.exported_to_all || (package.exported_to_all_unnamed && !to.is_named()) ||
         contains(package.exported_to, to);
}

void add_reads(Module& from, const Module* to) { add(from.reads, from.reads_all_unnamed, to); }

void add_exports(Package& package, const Module* to) { add(package.exported_to, package.exported_to_all_unnamed, to); }

}  // namespace heddle::runtime
