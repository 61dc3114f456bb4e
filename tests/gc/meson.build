gc_tests = executable('gc_tests',
  'config_test.cpp',
  'heap_test.cpp',
  'mock_host.cpp',
  'random_graph_test.cpp',
  'references_test.cpp',
  'space_test.cpp',
  cpp_pch: '../../pch/testing.hpp',
  override_options: unoptimised,
  dependencies: [gc_dep, gtest_dep])

test('gc', gc_tests, suite: 'gc', protocol: 'gtest', timeout: 300)
