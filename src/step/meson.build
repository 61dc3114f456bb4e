vm_commands += files('command.cpp')

libedit_dep = dependency('libedit', include_type: 'system')
tools_parts += static_library('line_editor', 'line_editor.cpp', dependencies: [cli_dep, libedit_dep], pic: true)
tools_deps += libedit_dep
