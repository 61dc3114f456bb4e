project('heddle', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'])

add_project_arguments('-fvisibility=hidden', '-fno-plt', '-fno-semantic-interposition', language: 'cpp')

root_include = include_directories('.')
boost_context_dep = dependency('boost', modules: ['context'])
tbb_dep = dependency('tbb')
fmt_dep = dependency('fmt')
threads_dep = dependency('threads')
libzip_dep = dependency('libzip')
gtest_dep = dependency('gtest', main: true)

# Each layer is a library that links only those before it.
subdir('threading')
subdir('gc')
subdir('runtime')
subdir('src')
subdir('tests')
