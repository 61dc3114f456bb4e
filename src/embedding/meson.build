# Linked whole, since nothing in libjvm.so calls these entry points.
cli_dep = declare_dependency(
  dependencies: cli_dep,
  link_whole: static_library('invocation', 'invocation.cpp', dependencies: [gc_dep, fmt_dep, jni_dep], pic: true))

# For tools that take the path of a `java` command.
run_command('mkdir', '-p', meson.project_build_root() / 'bin', check: true)
run_command('ln', '-sfn', '../heddle', meson.project_build_root() / 'bin/java', check: true)
