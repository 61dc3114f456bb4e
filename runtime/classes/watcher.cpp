#include "runtime/classes/watcher.hpp"

#include "runtime/classes/loader.hpp"

namespace heddle::runtime {

bool is_library(const Class& type) {
  // The application's loader defines the JDK's tools, and others define reflection's accessors and proxies.
  return type.loader->is_privileged() || type.name.starts_with("jdk/") || type.name.starts_with("com/sun/tools/") ||
         type.name.starts_with("com/sun/source/");
}

/// FNV-1a.
uint64_t digest_of(std::string_view bytes, uint64_t digest) {
  for (const char byte : bytes) digest = (digest ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return digest;
}

uint64_t digest_of(const Class& type) {
  return digest_of({reinterpret_cast<const char*>(type.file->bytes.data()), type.file->bytes.size()});
}

}  // namespace heddle::runtime
