project('heddle', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release', 'libdir=lib'])

cpp = meson.get_compiler('cpp')
fs = import('fs')

add_project_arguments('-fvisibility=hidden', '-fno-plt', '-fno-semantic-interposition', language: 'cpp')
if cpp.get_id() == 'gcc' and cpp.version().version_compare('<13')
  # g++ 12 reports an impossible overlap in `"text" + std::string(...)`.
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif
if not get_option('debug')
  # Line tables cost little, and make profiles and crash reports readable.
  add_project_arguments('-g1', language: 'cpp')
endif

root_include = include_directories('.')

# Off the linker's search path, since every JDK has a libjvm.so of its own.
private_dir = get_option('prefix') / get_option('libdir') / 'heddle'
private = {'install': true, 'install_dir': private_dir, 'install_rpath': '$ORIGIN'}

# A library that the system lacks is built from its wrap in subprojects/.
# Boost's context switch is linked statically where possible: each shared library adds to start-up time.
boost_context_dep = dependency('boost', modules: ['context'], static: true, required: false)
if not boost_context_dep.found()
  boost_context_dep = dependency('boost', modules: ['context'])
endif
tbb_dep = dependency('tbb')
fmt_dep = dependency('fmt')
threads_dep = dependency('threads')

# A sanitizer brings its own allocator.
mimalloc_dep = declare_dependency()
if get_option('b_sanitize') == 'none'
  # Debian ships no pkg-config file for it.
  mimalloc_dep = cpp.find_library('mimalloc', required: false)
  if not mimalloc_dep.found() or 'mimalloc' in get_option('force_fallback_for')
    mimalloc_dep = dependency('mimalloc')
  endif
endif

if get_option('runtime')
  libzip_dep = dependency('libzip', required: false, allow_fallback: false)
  if not libzip_dep.found() or 'libzip' in get_option('force_fallback_for')
    cmake = import('cmake')
    libzip_options = cmake.subproject_options()
    foreach part : ['BUILD_DOC', 'BUILD_EXAMPLES', 'BUILD_REGRESS', 'BUILD_SHARED_LIBS', 'BUILD_TOOLS', 'ENABLE_BZIP2',
                    'ENABLE_GNUTLS', 'ENABLE_LZMA', 'ENABLE_MBEDTLS', 'ENABLE_OPENSSL']
      libzip_options.add_cmake_defines({part: false})
    endforeach
    libzip_options.add_cmake_defines({'CMAKE_POSITION_INDEPENDENT_CODE': true})
    libzip_options.set_install(false)
    libzip_options.set_override_option('werror', 'false')
    libzip_options.append_compile_args('c', '-DZIP_EXTERN=__attribute__((visibility("default")))')
    libzip = cmake.subproject('libzip', options: libzip_options)
    # Linked here because Meson's translation of CMake drops the version from the name that the runtime opens.
    add_languages('c', native: false)
    libzip_dep = declare_dependency(
      link_with: shared_library('zip', link_whole: libzip.target('zip'), dependencies: dependency('zlib'), soversion: 5,
        kwargs: private),
      include_directories: libzip.include_directories('zip'))
  endif
  libffi_dep = dependency('libffi')
  xbyak_dep = dependency('xbyak', include_type: 'system')
  json_dep = dependency('nlohmann_json', include_type: 'system')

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
subdir('experiments/collectors')
subdir('experiments/policies')
if get_option('runtime')
  subdir('runtime')
  subdir('src')
  subdir('experiments/strategies')
endif

# The products are declared here so that they land at the top of the build folder. In the VM, mimalloc comes ahead
# of libstdc++ and libc, whose operator new and malloc it replaces. libzip is named only so that one built from
# its wrap is on the run-time search path: the linker drops it.
if get_option('runtime')
  exports = meson.current_source_dir() / 'src/exports.map'
  libjvm = shared_library('jvm', 'src/heddle_main.cpp', 'src/subcommands.cpp', vm_commands,
    link_with: explore_lib,
    dependencies: [mimalloc_dep, cli_dep, runtime_dep, libzip_dep],
    link_args: ['-Wl,--version-script=' + exports, '-Wl,-Bsymbolic', '-Wl,--build-id'],
    link_depends: exports,
    kwargs: private)
  tools_exports = meson.current_source_dir() / 'src/commands/tools.map'
  tools = shared_library('heddle-tools',
    link_whole: tools_parts,
    dependencies: [tools_deps, libzip_dep],
    link_args: '-Wl,--version-script=' + tools_exports,
    link_depends: tools_exports,
    kwargs: private)
  heddle = executable('heddle', 'src/launcher.cpp',
    dependencies: mimalloc_dep,
    link_with: libjvm,
    link_args: '-Wl,--no-as-needed',
    kwargs: private)
  executable('trace_calls', 'experiments/workbench/trace_calls.cpp', dependencies: classfile_edit_dep)
  subdir('packaging')
endif

if get_option('tests')
  gtest_dep = dependency('gtest', main: true)
  subdir('tests')
endif
