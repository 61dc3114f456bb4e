jit_tests = executable('jit_tests',
  'escape_analysis_test.cpp',
  'facts_test.cpp',
  'graphs.cpp',
  'locks_test.cpp',
  'loop_passes_test.cpp',
  'lowering_test.cpp',
  'memory_test.cpp',
  'reducer_test.cpp',
  'small_passes_test.cpp',
  'vectors_test.cpp',
  cpp_pch: '../../../pch/testing.hpp',
  override_options: unoptimised,
  link_with: runtime_lib,
  dependencies: [runtime_deps, gtest_dep])

test('jit', jit_tests, suite: 'jit', protocol: 'gtest')
