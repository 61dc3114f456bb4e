sweep_classes = custom_target('sweep-classes',
  input: 'Subject.java',
  output: 'Subject.class',
  command: [jdk_home / 'bin/javac', '--release', '17', '-XDstringConcat=inline', '-d', '@OUTDIR@', '@INPUT@'])

foreach name : ['sweep', 'report']
  test(name, find_program('python3'),
    args: ['-B', files(name + '_test.py')],
    env: {'HEDDLE_BUILD': meson.project_build_root(), 'JAVA_HOME': jdk_home},
    depends: [sweep_classes, tools], suite: 'sweep', timeout: 300)
endforeach
