#include "runtime/classes/sources/libzip.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/classes/sources/source_error.hpp"

namespace heddle::runtime {
namespace {

void* open_library() {
  // Distributions number the same interface 4 or 5. Plain "libzip.so" would find the JDK's unrelated library.
  for (const char* name : {"libzip.so.5", "libzip.so.4"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  throw SourceError(fmt::format("reading a jar needs libzip: {}", dlerror()));
}

Libzip load() {
  void* library = open_library();
  const auto bind = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) throw SourceError(fmt::format("the installed libzip has no {}", name));
  };
  Libzip zip{};
  bind(zip.source_file_create, "zip_source_file_create");
  bind(zip.source_free, "zip_source_free");
  bind(zip.open_from_source, "zip_open_from_source");
  bind(zip.discard, "zip_discard");
  bind(zip.strerror, "zip_strerror");
  bind(zip.get_num_entries, "zip_get_num_entries");
  bind(zip.get_name, "zip_get_name");
  bind(zip.name_locate, "zip_name_locate");
  bind(zip.fopen_index, "zip_fopen_index");
  bind(zip.fread, "zip_fread");
  bind(zip.fclose, "zip_fclose");
  bind(zip.file_strerror, "zip_file_strerror");
  bind(zip.error_init, "zip_error_init");
  bind(zip.error_strerror, "zip_error_strerror");
  bind(zip.error_fini, "zip_error_fini");
  return zip;
}

}  // namespace

const Libzip& Libzip::get() {
  static const Libzip zip = load();
  return zip;
}

}  // namespace heddle::runtime
