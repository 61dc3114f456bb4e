vm_commands += files('command.cpp', 'page.cpp')
vm_commands += configure_file(input: 'page_template.cpp.in', output: 'page_template.cpp',
  configuration: {'PAGE': fs.read('page.html')})
