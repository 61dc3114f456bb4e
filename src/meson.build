cli_lib = static_library('cli',
  'commands/help.cpp',
  'files/output_file.cpp',
  'files/text_file.cpp',
  'jdk_home.cpp',
  'manual/command.cpp',
  'manual/completion.cpp',
  'manual/page.cpp',
  'options/arguments.cpp',
  'options/command_line.cpp',
  'options/hotspot_flags.cpp',
  'options/settings.cpp',
  'options/table.cpp',
  'options/vm_options.cpp',
  'options/words.cpp',
  'quoting.cpp',
  'run.cpp',
  'stats/stats_json.cpp',
  'stats/stats_report.cpp',
  'stats/stats_table.cpp',
  'stats/trace_json.cpp',
  'stats/usage_meter.cpp',
  'units.cpp',
  cpp_args: '-DHEDDLE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [gc_dep, class_sources_dep, fmt_dep, json_dep],
  link_with: [jit_config_lib, strategies_lib],
  cpp_pch: '../pch/formatting.hpp',
  # No time is spent here, and JSON's templates are slow to optimise.
  override_options: ['optimization=1'],
  pic: true)

cli_dep = declare_dependency(link_with: cli_lib, dependencies: [gc_dep, class_sources_dep, fmt_dep])

# Subcommands that run a VM, and so go into libjvm.so.
vm_commands = []
# What goes into libheddle-tools.so. Each tool's folder adds its library, and what that links.
tools_parts = []
tools_deps = [cli_dep]

subdir('commands')
subdir('step')
subdir('wasm')
subdir('explore')
subdir('sweep')
subdir('workbench')
subdir('embedding')
tools_deps += parser_dep
