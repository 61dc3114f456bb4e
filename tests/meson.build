# Tests spend their time in the libraries, and GoogleTest's macros are slow to optimise.
unoptimised = ['optimization=0']

subdir('threading')
subdir('gc')
if get_option('runtime')
  subdir('runtime/classfile')
  subdir('runtime/classes')
  subdir('runtime/jit')
  subdir('src')
  subdir('jni')
  subdir('sweep')
  subdir('step')
  subdir('wasm')
  subdir('explore')
  subdir('install')
  subdir('docs')
endif
