project('tbb', 'cpp', version: '2021.8.0', default_options: ['warning_level=0', 'werror=false'])

sources = []
foreach name : [
  'address_waiter', 'allocator', 'arena', 'arena_slot', 'concurrent_bounded_queue', 'dynamic_link', 'exception',
  'global_control', 'governor', 'itt_notify', 'main', 'market', 'misc', 'misc_ex', 'observer_proxy',
  'parallel_pipeline', 'private_server', 'profiling', 'queuing_rw_mutex', 'rml_tbb', 'rtm_mutex', 'rtm_rw_mutex',
  'semaphore', 'small_object_pool', 'task', 'task_dispatcher', 'task_group_context', 'version',
]
  sources += 'src/tbb' / name + '.cpp'
endforeach

include = include_directories('include', is_system: true)
tbb_lib = shared_library('tbb', sources,
  cpp_args: ['-D__TBB_BUILD', '-mrtm', '-mwaitpkg', '-flifetime-dse=1', '-fno-sanitize=thread'],
  include_directories: include,
  dependencies: [dependency('threads'), dependency('dl')],
  soversion: 12,
  install: true,
  install_dir: get_option('libdir') / 'heddle')
tbb_dep = declare_dependency(link_with: tbb_lib, include_directories: include)
