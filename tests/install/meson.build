test('install', files('moved_tree')[0],
  args: meson.project_build_root(), env: {'JAVA_HOME': jdk_home}, depends: installed, suite: 'install', timeout: 120)
