if not is_variable('libjvm')
  subdir_done()
endif

jni_libraries = []
foreach name : ['functions', 'threads']
  jni_libraries += shared_module(name, name + '.cpp', include_directories: root_include, dependencies: [jni_dep, threads_dep])
endforeach

# The classes land beside the libraries, where the tests look for both.
jni_classes = custom_target('jni-classes',
  input: ['Daemons.java', 'Embedded.java', 'Functions.java', 'Preloaded.java', 'Threads.java',
    '../../experiments/embedding/Crossings.java', '../../experiments/embedding/Primes.java'],
  output: 'Functions.class',
  command: [jdk_home / 'bin/javac', '--release', '17', '-encoding', 'UTF-8', '-XDstringConcat=inline', '-d', '@OUTDIR@', '@INPUT@'])

host_options = {'include_directories': root_include, 'link_with': libjvm, 'override_options': unoptimised}
embedding_test = executable('embedding_test', 'embedding_test.cpp', dependencies: [jni_dep, gtest_dep], kwargs: host_options)
example = executable('primes', '../../experiments/embedding/primes.cpp', dependencies: jni_dep, kwargs: host_options)

executable('crossings', '../../experiments/embedding/crossings.cpp', dependencies: [jni_dep, dependency('dl')])

test('embedding', embedding_test,
  depends: jni_classes, env: {'JAVA_HOME': jdk_home}, workdir: meson.current_build_dir(), suite: 'jni', timeout: 120)
test('jni', files('run')[0],
  args: [meson.project_build_root(), jdk_home],
  depends: [jni_classes, jni_libraries, example, libjvm], suite: 'jni', timeout: 300)
