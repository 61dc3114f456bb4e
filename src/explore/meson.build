# These run a VM, so they are part of libjvm.so.
explore_lib = static_library('explore',
  'child.cpp',
  'explore.cpp',
  'replay.cpp',
  'search.cpp',
  'shrink.cpp',
  'subject.cpp',
  dependencies: cli_dep,
  cpp_pch: '../../pch/formatting.hpp',
  override_options: ['optimization=1'],
  pic: true)
