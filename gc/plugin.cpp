#include "gc/plugin.hpp"

#include <map>

#include "threading/options/refuse.hpp"

namespace heddle::gc {

const CollectorInfo& load_plugin(std::string_view path) {
  static auto& loaded = *new std::map<std::string, CollectorInfo, std::less<>>;
  if (const auto known = loaded.find(path); known != loaded.end()) return known->second;

  constexpr threading::PluginKind kKind{"collector", "heddle_gc_plugin", "HEDDLE_GC_PLUGIN", kPluginVersion};
  CollectorInfo info = threading::load_plugin<CollectorInfo>(path, kKind);
  if (info.create == nullptr) {
    if (info.create_sizing == nullptr) threading::refuse("{} defines neither a collector nor a sizing policy", path);
    const CollectorInfo& standard = *collectors().front();
    info.create = standard.create;
    info.largest_heap = standard.largest_heap;
    info.is_generational = standard.is_generational;
  }
  return loaded.emplace(path, info).first->second;
}

}  // namespace heddle::gc
