project('mimalloc', 'c', version: '2.0.9', default_options: ['warning_level=0', 'werror=false'])

# Shared, so that it replaces malloc and operator new in the whole process.
include = include_directories('include', is_system: true)
mimalloc_lib = shared_library('mimalloc', 'src/static.c',
  c_args: ['-DMI_MALLOC_OVERRIDE', '-DMI_SHARED_LIB', '-DMI_SHARED_LIB_EXPORT', '-DMI_DEBUG=0', '-fno-builtin-malloc',
    '-ftls-model=initial-exec'],
  gnu_symbol_visibility: 'hidden',
  include_directories: include,
  dependencies: dependency('threads'),
  soversion: 2,
  install: true,
  install_dir: get_option('libdir') / 'heddle')

# Named again in link_args, since Meson puts link_with ahead of a target's --no-as-needed.
mimalloc_dep = declare_dependency(link_with: mimalloc_lib, link_args: mimalloc_lib.full_path(),
  include_directories: include)
