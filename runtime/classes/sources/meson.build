# Only libzip's headers: the library is loaded when the first jar is opened.
class_sources_deps = [fmt_dep, dependency('dl'), libzip_dep.partial_dependency(compile_args: true, includes: true)]

class_sources_lib = static_library('heddle_class_sources',
  files('class_path.cpp', 'jar.cpp', 'libzip.cpp', 'manifest.cpp', 'mapped_file.cpp', 'module_image.cpp'),
  include_directories: root_include,
  dependencies: class_sources_deps,
  pic: true)

class_sources_dep = declare_dependency(
  link_with: class_sources_lib,
  include_directories: root_include,
  dependencies: class_sources_deps)
