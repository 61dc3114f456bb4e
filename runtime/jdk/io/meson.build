runtime_sources += files(
  'descriptors.cpp',
  'files.cpp',
  'names.cpp',
  'processes.cpp',
  'signalling.cpp',
  'sockets.cpp',
  'streams.cpp',
  'transfers.cpp',
)
