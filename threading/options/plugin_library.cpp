#include "threading/options/plugin_library.hpp"

#include <dlfcn.h>

#include <string>

#include "threading/options/refuse.hpp"

namespace heddle::threading {

bool is_plugin_path(std::string_view name) { return name.find('/') != std::string_view::npos || name.ends_with(".so"); }

const void* open_plugin(std::string_view path, const PluginKind& kind) {
  // Without a slash, dlopen would search the system's folders instead.
  const std::string file = fmt::format("{}{}", path.find('/') == std::string_view::npos ? "./" : "", path);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) refuse("cannot load the {} plug-in: {}", kind.noun, dlerror());
  const void* plugin = dlsym(library, kind.symbol);
  if (plugin == nullptr) refuse("{} is not a {} plug-in: it does not use {}", path, kind.noun, kind.macro);
  if (const unsigned version = *static_cast<const unsigned*>(plugin); version != kind.version) {
    refuse("{} was built for version {} of the {} interface, and this is {}: rebuild it", path, version, kind.noun,
           kind.version);
  }
  return plugin;
}

}  // namespace heddle::threading
