runtime_sources += files('file.cpp', 'key.cpp', 'library.cpp', 'state.cpp')
runtime_sources += custom_target(
  input: 'WarmUp.java',
  output: 'warm_up_class.cpp',
  command: [find_program('embed_class'), jdk_home / 'bin/javac', '@INPUT@'],
  capture: true)
