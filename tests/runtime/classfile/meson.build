classfile_tests = executable('classfile_tests',
  'class_builder.cpp',
  'exercise.cpp',
  'jdk_classes.cpp',
  'jdk_test.cpp',
  'opcodes_test.cpp',
  'reader_test.cpp',
  'reference_maps_test.cpp',
  'text_test.cpp',
  'verifier_test.cpp',
  cpp_args: '-DHEDDLE_BUILD_JDK="@0@"'.format(jdk_home),
  cpp_pch: '../../../pch/testing.hpp',
  override_options: unoptimised,
  dependencies: [classfile_dep, class_sources_dep, gtest_dep])

test('classfile', classfile_tests, suite: 'classfile', protocol: 'gtest', timeout: 300)
