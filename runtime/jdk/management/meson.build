runtime_sources += files(
  'collection_log.cpp',
  'memory_beans.cpp',
  'natives.cpp',
  'runtime_beans.cpp',
  'synchronizers.cpp',
  'thread_bean.cpp',
  'thread_dumper.cpp',
  'thread_snapshot.cpp',
)
