#include "runtime/explore/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace heddle::runtime {
namespace {

struct Header {
  Message::Kind kind;
  uint32_t size;
};

bool receive_all(int socket, char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, bytes + done, size - done, 0));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

void send_message(int socket, Message::Kind kind, std::string_view text) {
  const Header header{kind, static_cast<uint32_t>(text.size())};
  const std::string bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header).append(text);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL));
    if (count <= 0) return;
    done += count;
  }
}

std::optional<Message> receive_message(int socket) {
  Header header{};
  if (!receive_all(socket, reinterpret_cast<char*>(&header), sizeof header)) return std::nullopt;
  Message message{header.kind, std::string(header.size, '\0')};
  if (!receive_all(socket, message.text.data(), header.size)) return std::nullopt;
  return message;
}

}  // namespace heddle::runtime
