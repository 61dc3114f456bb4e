subdir('threading')
subdir('gc')
if get_option('runtime')
  subdir('runtime/classfile')
  subdir('runtime/classes')
  subdir('src')
  subdir('jni')
endif
