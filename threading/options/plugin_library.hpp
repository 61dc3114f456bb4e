#pragma once

#include <string_view>

namespace heddle::threading {

/// What a plug-in exports.
template <typename Info>
struct Plugin {
  unsigned version;
  Info info;
};

/// How the plug-ins of one interface are recognised.
struct PluginKind {
  std::string_view noun;
  const char* symbol;
  /// The macro that defines `symbol`.
  std::string_view macro;
  unsigned version;
};

/// Whether `name` has a slash or ends in ".so".
bool is_plugin_path(std::string_view name);

/// Loads the library for good, and returns its `Plugin`. Throws std::invalid_argument, naming the cause, if it is not
/// a plug-in of this kind and version.
const void* open_plugin(std::string_view path, const PluginKind& kind);

template <typename Info>
const Info& load_plugin(std::string_view path, const PluginKind& kind) {
  return static_cast<const Plugin<Info>*>(open_plugin(path, kind))->info;
}

}  // namespace heddle::threading
