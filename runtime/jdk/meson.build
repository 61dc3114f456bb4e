runtime_sources += files(
  'boot.cpp',
  'crash.cpp',
  'launcher.cpp',
  'lifecycle.cpp',
  'natives.cpp',
  'properties.cpp',
  'signals.cpp',
  'thread_dump.cpp',
  'natives/intrinsics.cpp',
  'natives/method_handles.cpp',
  'natives/objects.cpp',
  'natives/references.cpp',
  'natives/scoped_memory.cpp',
  'natives/seeded.cpp',
  'natives/signals.cpp',
  'natives/system.cpp',
  'natives/thread_groups.cpp',
  'natives/thread_identity.cpp',
  'natives/threads.cpp',
  'natives/throwables.cpp',
  'natives/unsafe.cpp',
)

subdir('io')
subdir('jni')
subdir('management')
subdir('reflection')
