#include "runtime/classes/sources/class_path.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "runtime/classes/sources/libzip.hpp"
#include "runtime/classes/sources/mapped_file.hpp"

namespace heddle::runtime {
namespace {

namespace fs = std::filesystem;

constexpr char kSeparator = ':';

std::deque<std::string> split(std::string_view class_path) {
  std::deque<std::string> elements;
  for (size_t start = 0;;) {
    const size_t end = class_path.find(kSeparator, start);
    elements.emplace_back(class_path.substr(start, end - start));
    if (end == std::string_view::npos) return elements;
    start = end + 1;
  }
}

/// The jars that an element stands for, in the folder's own order. Empty if it is no wildcard.
std::vector<std::string> wildcard_matches(const std::string& element) {
  std::error_code error;
  if ((element != "*" && !element.ends_with("/*")) || fs::exists(element, error)) return {};
  const std::string prefix = element.substr(0, element.size() - 1);
  std::vector<std::string> jars;
  for (fs::directory_iterator next(prefix.empty() ? "." : prefix, error), end; next != end; next.increment(error)) {
    const std::string name = next->path().filename();
    if ((name.ends_with(".jar") || name.ends_with(".JAR")) && name.find(kSeparator) == std::string::npos) {
      jars.push_back(prefix + name);
    }
  }
  return jars;
}

std::string percent_decoded(std::string_view url) {
  std::string text;
  for (size_t i = 0; i < url.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = url.data() + i + 1;
    if (url[i] == '%' && i + 2 < url.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      text += static_cast<char>(byte);
      i += 2;
    } else {
      text += url[i];
    }
  }
  return text;
}

/// The path that a URL in a jar's `Class-Path` names. Java ignores any scheme but `file`.
std::optional<fs::path> resolve_url(const fs::path& jar, std::string_view url) {
  constexpr std::string_view kFileScheme = "file:";
  if (url.starts_with(kFileScheme)) {
    url.remove_prefix(kFileScheme.size());
  } else if (url.find(':') < url.find('/')) {
    return std::nullopt;
  }
  const fs::path path = (jar.parent_path() / percent_decoded(url)).lexically_normal();
  // A URL names a folder only if it ends in a slash.
  std::error_code error;
  if (path.has_filename() && fs::is_directory(path, error)) return std::nullopt;
  return path;
}

std::optional<std::vector<uint8_t>> read_from_folder(const fs::path& folder, std::string_view name) {
  const fs::path relative = fs::path(name).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == "..") return std::nullopt;
  const fs::path path = folder / relative;
  std::error_code error;
  if (name.find('\0') != std::string_view::npos || !fs::is_regular_file(path, error)) return std::nullopt;
  const MappedFile file(path);
  if (file.bytes().size() > Jar::kLargestEntry) {
    throw SourceError(fmt::format("{} is larger than the limit of {} bytes", path.native(), Jar::kLargestEntry));
  }
  return std::vector<uint8_t>(file.bytes().begin(), file.bytes().end());
}

}  // namespace

std::string expand_wildcards(std::string_view class_path) {
  std::string result;
  for (const std::string& element : split(class_path)) {
    const std::vector<std::string> jars = wildcard_matches(element);
    if (jars.empty()) result += element + kSeparator;
    for (const std::string& jar : jars) result += jar + kSeparator;
  }
  result.pop_back();
  return result;
}

ClassPath::ClassPath(std::string_view class_path, int release)
    : release_(release), unopened_(split(expand_wildcards(class_path))) {}

std::optional<ClassPath::Found> ClassPath::find(std::string_view class_name) {
  return find_resource(std::string(class_name) + ".class");
}

std::optional<ClassPath::Found> ClassPath::find_resource(std::string_view name) {
  for (size_t i = 0; const Element* next = element(i); ++i) {
    auto bytes = next->jar ? next->jar->find(name) : read_from_folder(next->path, name);
    if (bytes) return Found{std::move(*bytes), next->path};
  }
  return std::nullopt;
}

const ClassPath::Element* ClassPath::element(size_t index) {
  const std::lock_guard lock(mutex_);
  while (index >= opened_.size() && !unopened_.empty()) {
    const std::string path = std::move(unopened_.front());
    unopened_.pop_front();
    open(path.empty() ? "." : path);
  }
  return index < opened_.size() ? &opened_[index] : nullptr;
}

void ClassPath::open(const std::string& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  if (error || !seen_.insert(canonical).second) return;
  if (fs::is_directory(canonical, error)) {
    opened_.push_back({path, nullptr});
    return;
  }

  // A missing libzip must be reported, not taken for a bad jar.
  Libzip::get();
  try {
    opened_.push_back({path, std::make_unique<Jar>(path, release_)});
  } catch (const SourceError&) {
    return;
  }
  auto position = unopened_.begin();
  for (const std::string& url : opened_.back().jar->manifest().class_path()) {
    if (const std::optional<fs::path> next = resolve_url(canonical, url))
      position = unopened_.insert(position, *next) + 1;
  }
}

}  // namespace heddle::runtime
