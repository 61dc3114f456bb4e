gc_lib = static_library('gc',
  'collection.cpp',
  'config.cpp',
  'heap.cpp',
  'ledger.cpp',
  'low_memory.cpp',
  'reference_processor.cpp',
  'semispace.cpp',
  'sizing.cpp',
  'space.cpp',
  'verifier.cpp',
  dependencies: [threading_dep, fmt_dep],
  cpp_pch: '../pch/formatting.hpp',
  pic: true)

gc_dep = declare_dependency(link_with: gc_lib, dependencies: threading_dep)
