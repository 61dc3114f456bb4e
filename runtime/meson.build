subdir('classfile')
subdir('classes/sources')
