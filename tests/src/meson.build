cli_tests = executable('cli_tests',
  'commands_test.cpp',
  'jdk_home_test.cpp',
  'options_test.cpp',
  'stats_test.cpp',
  'sweep_test.cpp',
  cpp_pch: '../../pch/testing.hpp',
  override_options: unoptimised,
  link_with: tools_parts,
  dependencies: [tools_deps, json_dep, gtest_dep])

test('cli', cli_tests, suite: 'cli', protocol: 'gtest')
