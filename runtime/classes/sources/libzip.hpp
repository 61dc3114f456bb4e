#pragma once

#include <zip.h>

namespace heddle::runtime {

/// The functions of libzip, which is loaded on demand because it and its dependencies take about 2 ms.
struct Libzip {
  /// Throws `SourceError` if the library is not installed.
  static const Libzip& get();

  decltype(&zip_source_file_create) source_file_create;
  decltype(&zip_source_free) source_free;
  decltype(&zip_open_from_source) open_from_source;
  decltype(&zip_discard) discard;
  decltype(&zip_strerror) strerror;
  decltype(&zip_get_num_entries) get_num_entries;
  decltype(&zip_get_name) get_name;
  decltype(&zip_name_locate) name_locate;
  decltype(&zip_fopen_index) fopen_index;
  decltype(&zip_fread) fread;
  decltype(&zip_fclose) fclose;
  decltype(&zip_file_strerror) file_strerror;
  decltype(&zip_error_init) error_init;
  decltype(&zip_error_strerror) error_strerror;
  decltype(&zip_error_fini) error_fini;
};

}  // namespace heddle::runtime
