# Built as a user would build them: with the headers alone, leaving Heddle's symbols to the process that loads them.
regions_plugin = shared_module('regions', 'regions.cpp', name_prefix: '', include_directories: root_include)
square_root_plugin = shared_module('square_root', 'square_root.cpp', name_prefix: '', include_directories: root_include)
