runtime_sources += files(
  'bytecode_log.cpp',
  'code_notes.cpp',
  'commands.cpp',
  'expressions.cpp',
  'journal.cpp',
  'steering.cpp',
  'stepper.cpp',
  'stop_points.cpp',
  'views.cpp',
)
