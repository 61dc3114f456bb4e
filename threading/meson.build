threading_lib = static_library('threading',
  'distribution.cpp',
  include_directories: root_include,
  pic: true)

threading_dep = declare_dependency(link_with: threading_lib, include_directories: root_include)
