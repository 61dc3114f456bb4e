test('wasm', find_program('python3'),
  args: ['-B', files('wasm_test.py')],
  env: {'HEDDLE_BUILD': meson.project_build_root(), 'JAVA_HOME': jdk_home},
  depends: tools, suite: 'wasm', timeout: 300)
