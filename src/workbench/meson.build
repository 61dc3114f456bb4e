tools_parts += static_library('workbench',
  'asm.cpp',
  'class_finder.cpp',
  'class_folder.cpp',
  'class_inputs.cpp',
  'disasm.cpp',
  'instruction_printer.cpp',
  'text_program.cpp',
  dependencies: [cli_dep, classfile_edit_dep],
  cpp_pch: '../../pch/formatting.hpp',
  # The time goes in the library.
  override_options: ['optimization=1'],
  pic: true)
tools_deps += classfile_edit_dep
