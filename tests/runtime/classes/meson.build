class_sources_tests = executable('class_sources_tests',
  'sources_test.cpp',
  cpp_args: '-DHEDDLE_BUILD_JDK="@0@"'.format(jdk_home),
  override_options: unoptimised,
  dependencies: [class_sources_dep, libzip_dep, gtest_dep])

test('class-sources', class_sources_tests, suite: 'classes', protocol: 'gtest')
