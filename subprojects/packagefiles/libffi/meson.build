project('libffi', 'c', version: '3.4.4', default_options: ['warning_level=0', 'werror=false'])

# With fficonfig.h, this is what libffi's configure script finds on Linux for x86-64.
configure_file(input: 'include/ffi.h.in', output: 'ffi.h',
  configuration: {'VERSION': '3.4.4', 'TARGET': 'X86_64', 'HAVE_LONG_DOUBLE': 1, 'FFI_EXEC_TRAMPOLINE_TABLE': 0})

# Calls only: no closures.
include = include_directories('.', 'include', 'src/x86', is_system: true)
libffi_lib = static_library('ffi',
  'src/prep_cif.c', 'src/tramp.c', 'src/types.c',
  'src/x86/ffi64.c', 'src/x86/ffiw64.c', 'src/x86/unix64.S', 'src/x86/win64.S',
  c_args: '-fexceptions',
  include_directories: include,
  pic: true)
libffi_dep = declare_dependency(link_with: libffi_lib, include_directories: include)
