#include "runtime/jit/wasm/support.hpp"

#include <unordered_set>
#include <vector>

namespace heddle::runtime::jit::wasm {

void add_support(std::string& text, std::string_view support) {
  std::vector<std::pair<std::string, std::string_view>> unused;
  for (size_t start = 1, end = 0; start < support.size(); start = end) {
    const size_t name = support.find('$', support.find("\n(", start - 1));
    for (end = support.find('\n', name) + 1; end < support.size() && support[end] == ' ';)
      end = support.find('\n', end) + 1;
    unused.emplace_back(support.substr(name, support.find_first_of(" )\n", name) - name),
                        support.substr(start, end - start));
  }
  std::unordered_set<std::string_view> named;
  std::unordered_set<std::string_view> defined;
  const auto note_names = [&](std::string_view part) {
    for (size_t at = part.find('$'); at != std::string_view::npos; at = part.find('$', at + 1)) {
      const std::string_view name = part.substr(at, part.find_first_of(" )\n", at) - at);
      (part.substr(0, at).ends_with("(func ") ? defined : named).insert(name);
    }
  };
  note_names(text);
  std::string added;
  const auto add_if_named = [&](const auto& entry) {
    const bool is_named = named.contains(entry.first);
    if (is_named && !defined.contains(entry.first)) {
      added += entry.second;
      note_names(entry.second);
    }
    return is_named;
  };
  while (std::erase_if(unused, add_if_named) != 0) {
  }
  text += added;
}

}  // namespace heddle::runtime::jit::wasm
