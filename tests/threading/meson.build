threading_tests = executable('threading_tests',
  'io_test.cpp',
  'monitor_test.cpp',
  'native_test.cpp',
  'safepoint_test.cpp',
  'scheduler_test.cpp',
  'stack_test.cpp',
  'statistics_test.cpp',
  'steal_policy_test.cpp',
  'stress_test.cpp',
  'utilisation_test.cpp',
  cpp_pch: '../../pch/testing.hpp',
  override_options: unoptimised,
  dependencies: [threading_dep, gtest_dep])

test('threading', threading_tests, suite: 'threading', protocol: 'gtest', timeout: 300)
