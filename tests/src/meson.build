cli_tests = executable('cli_tests',
  'jdk_home_test.cpp',
  'options_test.cpp',
  'reports_test.cpp',
  cpp_pch: '../../pch/testing.hpp',
  override_options: unoptimised,
  dependencies: [cli_dep, json_dep, gtest_dep])

test('cli', cli_tests, suite: 'cli', protocol: 'gtest')
