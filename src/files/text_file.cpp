#include "src/files/text_file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "src/errors.hpp"
#include "src/units.hpp"

namespace heddle::cli {

std::string read_bytes(const std::string& path, size_t limit) {
  const auto check_size = [&](size_t size) {
    if (size > limit) fail("'{}' is larger than the limit of {}", path, format_bytes(limit));
  };
  std::error_code not_regular;
  if (const size_t size = std::filesystem::file_size(path, not_regular); !not_regular) check_size(size);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  std::string bytes;
  std::array<char, 16384> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    check_size(bytes.size());
  }
  if (!file || std::ferror(file.get()) != 0) fail("cannot read '{}': {}", path, std::strerror(errno));
  return bytes;
}

std::string read_text_file(const std::string& path, size_t limit) {
  std::string text = read_bytes(path, limit);
  if (text.find('\0') != std::string::npos) fail("'{}' is binary or UTF-16; save it as UTF-8", path);
  size_t length = 0;
  for (size_t i = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[length++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(length);
  return text;
}

}  // namespace heddle::cli
