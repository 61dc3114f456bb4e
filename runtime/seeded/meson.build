runtime_sources += files(
  'dispatcher.cpp',
  'exhaustive.cpp',
  'prelude.cpp',
  'sampling.cpp',
  'strategies.cpp',
  'tracker.cpp',
)
