project('boost', 'cpp', version: '1.74.0', default_options: ['warning_level=0', 'werror=false'])

# Only the context switch itself, for Linux on x86-64.
boost_context_lib = static_library('boost_context',
  'libs/context/src/asm/jump_x86_64_sysv_elf_gas.S',
  'libs/context/src/asm/make_x86_64_sysv_elf_gas.S',
  'libs/context/src/asm/ontop_x86_64_sysv_elf_gas.S',
  pic: true)

boost_context_dep = declare_dependency(link_with: boost_context_lib,
  include_directories: include_directories('.', is_system: true))
