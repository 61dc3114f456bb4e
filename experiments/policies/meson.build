shortest_first = shared_module('shortest_first', 'shortest_first.cpp', include_directories: root_include, name_prefix: '')
