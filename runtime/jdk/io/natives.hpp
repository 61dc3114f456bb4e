#pragma once

namespace heddle::runtime::io {

// Each of these stands in the file of that name.
void add_transfer_natives();
void add_socket_natives();
void add_stream_natives();
void add_file_natives();
void add_name_natives();
void add_process_natives();
void add_signalling_natives();

inline void add_io_natives() {
  add_transfer_natives();
  add_socket_natives();
  add_stream_natives();
  add_file_natives();
  add_name_natives();
  add_process_natives();
  add_signalling_natives();
}

}  // namespace heddle::runtime::io
