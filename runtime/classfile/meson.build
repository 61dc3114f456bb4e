classfile_lib = static_library('heddle_classfile',
  files(
    'annotations.cpp',
    'attribute_checks.cpp',
    'attribute_kinds.cpp',
    'attributes.cpp',
    'constant_pool_checks.cpp',
    'declaration_checks.cpp',
    'flow/type_flow.cpp',
    'modified_utf8.cpp',
    'module_descriptor.cpp',
    'names.cpp',
    'opcodes.cpp',
    'reader.cpp',
    'reference_maps.cpp',
    'stack_map_table.cpp',
  ),
  include_directories: root_include,
  dependencies: fmt_dep,
  pic: true)

classfile_dep = declare_dependency(link_with: classfile_lib, include_directories: root_include, dependencies: fmt_dep)
