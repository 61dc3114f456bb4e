project('fmt', 'cpp', version: '9.1.0', default_options: ['warning_level=0', 'werror=false'])

include = include_directories('include', is_system: true)
fmt_lib = static_library('fmt', 'src/format.cc', 'src/os.cc', include_directories: include, pic: true)
fmt_dep = declare_dependency(link_with: fmt_lib, include_directories: include)
