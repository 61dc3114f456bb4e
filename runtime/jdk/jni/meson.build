runtime_sources += files(
  'array_functions.cpp',
  'binding.cpp',
  'class_functions.cpp',
  'env.cpp',
  'java_vm.cpp',
  'jvm_functions.cpp',
  'jvm_refusals.cpp',
  'member_functions.cpp',
  'native_call.cpp',
  'object_functions.cpp',
  'references.cpp',
  'string_functions.cpp',
)
