# Nothing here is hot, and optimising CLI11 takes most of a minute. It must be linked last, since the linker keeps the
# first copy of each template, and these would slow every tool.
parser_dep = declare_dependency(
  link_with: static_library('parser', 'parser.cpp',
    dependencies: [cli_dep, dependency('CLI11', include_type: 'system')],
    override_options: ['optimization=0'],
    pic: true),
  link_args: '-Wl,--undefined=heddle_parse_arguments')
