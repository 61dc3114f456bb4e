#pragma once

namespace heddle::runtime::io {

/// Lets the process open as many descriptors as its hard limit allows, as HotSpot does.
void raise_descriptor_limit();

// Each of these stands in the file of that name.
void add_transfer_natives();
void add_socket_natives();
void add_stream_natives();
void add_file_natives();
void add_name_natives();
void add_process_natives();
void add_signalling_natives();

inline void add_io_natives() {
  raise_descriptor_limit();
  add_transfer_natives();
  add_socket_natives();
  add_stream_natives();
  add_file_natives();
  add_name_natives();
  add_process_natives();
  add_signalling_natives();
}

}  // namespace heddle::runtime::io
