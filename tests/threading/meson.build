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
  dependencies: [threading_dep, gtest_dep],
  # The tests spend their time in the library, and GoogleTest's macros are slow to optimise.
  override_options: ['optimization=0'])

test('threading', threading_tests, suite: 'threading', protocol: 'gtest', timeout: 300)
