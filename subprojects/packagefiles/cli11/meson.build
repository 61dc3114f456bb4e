project('cli11', 'cpp', version: '2.1.2')

CLI11_dep = declare_dependency(include_directories: include_directories('include', is_system: true))
