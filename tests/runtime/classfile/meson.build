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
  # The tables of cases are slow to optimise, and the time goes in the library.
  override_options: ['optimization=0'],
  dependencies: [classfile_dep, class_sources_dep, gtest_dep])

test('classfile', classfile_tests, suite: 'classfile', protocol: 'gtest', timeout: 300)
