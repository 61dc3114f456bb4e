project('gtest', 'cpp', version: '1.12.1', default_options: ['warning_level=0', 'werror=false'])

include = include_directories('googletest/include', is_system: true)
threads_dep = dependency('threads')
gtest_main_lib = static_library('gtest_main', 'googletest/src/gtest-all.cc', 'googletest/src/gtest_main.cc',
  include_directories: [include, 'googletest'],
  dependencies: threads_dep)
gtest_main_dep = declare_dependency(link_with: gtest_main_lib, include_directories: include, dependencies: threads_dep)
