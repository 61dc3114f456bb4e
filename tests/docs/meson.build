test('docs', find_program('python3'),
  args: ['-B', files('docs_test.py')],
  env: {'HEDDLE_BUILD': meson.project_build_root(), 'JAVA_HOME': jdk_home},
  depends: [installed, gc_tests, threading_tests], suite: 'docs', timeout: 300)
