project('heddle', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'])

cpp = meson.get_compiler('cpp')
fs = import('fs')

add_project_arguments('-fvisibility=hidden', '-fno-plt', '-fno-semantic-interposition', language: 'cpp')
if not get_option('debug')
  # Line tables cost little, and make profiles and crash reports readable.
  add_project_arguments('-g1', language: 'cpp')
endif

root_include = include_directories('.')
boost_context_dep = dependency('boost', modules: ['context'])
tbb_dep = dependency('tbb')
fmt_dep = dependency('fmt')
threads_dep = dependency('threads')
gtest_dep = dependency('gtest', main: true)

# A sanitizer brings its own allocator.
mimalloc_dep = declare_dependency()
if get_option('b_sanitize') == 'none'
  mimalloc_dep = cpp.find_library('mimalloc', has_headers: 'mimalloc.h')
endif

if get_option('runtime')
  libzip_dep = dependency('libzip')
  libffi_dep = dependency('libffi')
  json_dep = dependency('nlohmann_json')

  jdk_home = get_option('jdk')
  if jdk_home == ''
    jdk_home = run_command('sh', '-c',
      'echo "${JAVA_HOME:-$(readlink -f "$(command -v javac)" | sed "s,/bin/javac,,")}"',
      check: true).stdout().strip()
  endif
  if not fs.is_file(jdk_home / 'include/jni.h')
    error('No JDK with include/jni.h was found: install one, or name it with -Djdk=DIR or JAVA_HOME.')
  endif
  jni_dep = declare_dependency(
    include_directories: include_directories(jdk_home / 'include', jdk_home / 'include/linux', is_system: true))
endif

# Each layer is a library that links only those before it.
subdir('threading')
subdir('gc')
if get_option('runtime')
  subdir('runtime')
  subdir('src')
endif

# The two products are declared here so that they land at the top of the build folder. In both, mimalloc comes ahead
# of libstdc++ and libc, whose operator new and malloc it replaces.
if is_variable('runtime_dep')
  exports = meson.current_source_dir() / 'src/exports.map'
  libjvm = shared_library('jvm', 'src/heddle_main.cpp',
    dependencies: [mimalloc_dep, cli_dep, runtime_dep.as_link_whole()],
    link_args: '-Wl,--version-script=' + exports,
    link_depends: exports)
  executable('heddle', 'src/launcher.cpp',
    dependencies: mimalloc_dep,
    link_with: libjvm,
    override_options: 'b_asneeded=false')
endif

if get_option('tests')
  subdir('tests')
endif
