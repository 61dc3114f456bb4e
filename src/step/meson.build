vm_commands += files('command.cpp')
