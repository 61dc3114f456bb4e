#include "src/sweep/results/reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include "src/errors.hpp"
#include "src/files/text_file.hpp"
#include "src/quoting.hpp"
#include "src/sweep/results/run_json.hpp"
#include "src/units.hpp"

namespace heddle::cli {
namespace {

std::string_view trimmed(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

}  // namespace

Words results_files(const std::string& path) {
  namespace fs = std::filesystem;
  if (std::error_code error; !fs::is_directory(path, error)) return {path};
  Words files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".jsonl" || file.extension() == ".json") files.push_back(file);
  }
  if (files.empty()) fail("the folder '{}' holds no .jsonl or .json file", path);
  std::ranges::sort(files);
  return files;
}

size_t read_runs(const std::string& path, const RunVisitor& visit) {
  std::ifstream file(path, std::ios::binary);
  const auto buffer = std::make_unique_for_overwrite<char[]>(kLongestRun + 2);
  for (size_t number = 1; !file.eof(); ++number) {
    file.getline(buffer.get(), kLongestRun + 2);
    if (!file.is_open() || file.bad()) fail("cannot read '{}': {}", path, std::strerror(errno));
    const size_t length = file.gcount() - (file.good() ? 1 : 0);
    std::string json(trimmed({buffer.get(), length}));
    if (json.empty() && length <= kLongestRun) continue;
    if (json == "{" && file.good()) {  // One value on many lines, as `--stats` writes it.
      json.append(buffer.get(), file.read(buffer.get(), kLongestRun).gcount());
    } else if (file.eof() && is_cut_short(json)) {
      std::fprintf(stderr, "heddle: %s:%zu: passing over a run that was not written whole\n", path.c_str(), number);
      return length;
    }
    try {
      if (std::max(length, json.size()) > kLongestRun) fail("a run may take at most {}", format_bytes(kLongestRun));
      if (json.find('\0') != std::string::npos) fail("binary or UTF-16; save it as UTF-8");
      visit(parse_run(json), json);
    } catch (const std::runtime_error& error) {
      fail("{}:{}: {}", path, number, printable(error.what()));
    }
  }
  return 0;
}

}  // namespace heddle::cli
