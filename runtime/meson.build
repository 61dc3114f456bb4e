subdir('classfile')
subdir('classes/sources')

# Each folder includes only those before it.
runtime_sources = []
subdir('classes')
subdir('execution')
subdir('interpreter')
subdir('jit')
subdir('seeded')
subdir('jdk')
subdir('explore')
subdir('stepper')

runtime_deps = [gc_dep, classfile_dep, class_sources_dep, fmt_dep, jni_dep, libffi_dep, xbyak_dep]

runtime_lib = static_library('runtime', runtime_sources,
  dependencies: runtime_deps,
  cpp_pch: '../pch/formatting.hpp',
  # Slots and fields are read as whatever type the bytecode says, and Java rounds after every operation.
  cpp_args: ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno',
    '-DHEDDLE_VERSION="@0@"'.format(meson.project_version())],
  pic: true)

# Linked whole, since only the JDK's own libraries call the JVM_* functions.
runtime_dep = declare_dependency(link_whole: runtime_lib, link_with: [jit_config_lib, strategies_lib], dependencies: runtime_deps)
