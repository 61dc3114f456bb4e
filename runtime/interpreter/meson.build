runtime_sources += files(
  'interpreter.cpp',
  'profile.cpp',
  'quickening.cpp',
  'quickening_linked.cpp',
  'slow_paths.cpp',
  'unwinding.cpp',
  'watching.cpp',
)
