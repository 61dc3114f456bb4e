#include "gc/plugin.hpp"

#include <dlfcn.h>

#include <map>

#include "gc/refuse.hpp"

namespace heddle::gc {

const CollectorInfo& load_plugin(std::string_view path) {
  static auto& loaded = *new std::map<std::string, CollectorInfo, std::less<>>;
  if (const auto known = loaded.find(path); known != loaded.end()) return known->second;

  // Without a slash, dlopen would search the system's folders instead.
  const std::string file = fmt::format("{}{}", path.find('/') == std::string_view::npos ? "./" : "", path);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) refuse("cannot load the collector plug-in: {}", dlerror());
  const auto* plugin = static_cast<const Plugin*>(dlsym(library, "heddle_gc_plugin"));
  if (plugin == nullptr) refuse("{} is not a collector plug-in: it does not use HEDDLE_GC_PLUGIN", path);
  if (plugin->version != kPluginVersion) {
    refuse("{} was built for version {} of the collector interface, and this is {}: rebuild it", path, plugin->version,
           kPluginVersion);
  }
  CollectorInfo info = plugin->info;
  if (info.create == nullptr) {
    if (info.create_sizing == nullptr) refuse("{} defines neither a collector nor a sizing policy", path);
    const CollectorInfo& standard = *collectors().front();
    info.create = standard.create;
    info.largest_heap = standard.largest_heap;
    info.is_generational = standard.is_generational;
  }
  return loaded.emplace(path, info).first->second;
}

}  // namespace heddle::gc
