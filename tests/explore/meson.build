explore_classes = custom_target('explore-classes',
  input: ['Logs.java', 'ReadsFile.java', 'Seeded.java', 'Tiers.java', 'corpus/Atomicity.java', 'corpus/Corpus.java', 'corpus/Correct.java',
    'corpus/Deadlocks.java', 'corpus/Races.java', 'corpus/Waiting.java'],
  output: 'Corpus.class',
  command: [jdk_home / 'bin/javac', '--release', '17', '-d', '@OUTDIR@', '@INPUT@'])

# A sanitizer's shadow memory is too large to save.
if get_option('b_sanitize') == 'none'
  foreach name : ['explore', 'corpus']
    test(name, find_program('python3'),
      args: ['-B', files(name + '_test.py')],
      env: {'HEDDLE_BUILD': meson.project_build_root(), 'JAVA_HOME': jdk_home},
      depends: [explore_classes, tools, oldest_first], suite: 'explore', timeout: 600)
  endforeach
endif
