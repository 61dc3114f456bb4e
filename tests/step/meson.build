test('step', find_program('python3'),
  args: ['-B', files('step_test.py')],
  env: {'HEDDLE_BUILD': meson.project_build_root(), 'JAVA_HOME': jdk_home},
  depends: tools, suite: 'step', timeout: 300)
