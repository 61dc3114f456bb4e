# Apart from the rest, since the tools list the strategies but hold no VM.
strategies_lib = static_library('strategies', 'exhaustive.cpp', 'sampling.cpp', 'strategies.cpp',
  dependencies: [threading_dep, fmt_dep],
  pic: true)

runtime_sources += files(
  'dispatcher.cpp',
  'plain_run.cpp',
  'prelude.cpp',
  'tracker.cpp',
)
