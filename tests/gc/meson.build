gc_tests = executable('gc_tests',
  'config_test.cpp',
  'generational_test.cpp',
  'heap_test.cpp',
  'image_test.cpp',
  'mock_host.cpp',
  'random_graph_test.cpp',
  'references_test.cpp',
  'sizing_test.cpp',
  'space_test.cpp',
  export_dynamic: true,
  cpp_pch: '../../pch/testing.hpp',
  override_options: unoptimised,
  dependencies: [gc_dep, gtest_dep])

test('gc', gc_tests, suite: 'gc', protocol: 'gtest', timeout: 300, depends: [regions_plugin, square_root_plugin],
  env: {'HEDDLE_COLLECTORS': ' '.join(regions_plugin.full_path(), square_root_plugin.full_path())})
