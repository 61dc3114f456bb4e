# What goes into libheddle-tools.so. Each tool's folder adds its library, and what that links.
tools_parts = [static_library('parser', 'parser.cpp',
  dependencies: [cli_dep, dependency('CLI11', include_type: 'system')],
  # Nothing here is hot, and optimising CLI11 takes most of a minute.
  override_options: ['optimization=0'],
  pic: true)]
tools_deps = [cli_dep]
