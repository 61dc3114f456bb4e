oldest_first = shared_module('oldest_first', 'oldest_first.cpp', include_directories: root_include, name_prefix: '')
