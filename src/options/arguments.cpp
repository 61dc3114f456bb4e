#include "src/options/arguments.hpp"

#include <algorithm>
#include <utility>

#include "src/errors.hpp"
#include "src/files/text_file.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view kSpace = " \t\n\r\f";
constexpr size_t kLargestArgumentFile = size_t{64} << 20;

bool is_space(char c) { return kSpace.find(c) != std::string_view::npos; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_quote(char c) { return c == '"' || c == '\''; }

void skip_to(std::string_view& text, size_t position) { text.remove_prefix(std::min(position, text.size())); }

char take_char(std::string_view& text) {
  const char c = text.front();
  text.remove_prefix(1);
  return c;
}

char unescape(char c) {
  switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return '\f';
    default: return c;
  }
}

/// Appends quoted text to `word`, up to the closing quote or the end of a line that no backslash continues.
void take_quoted(std::string_view& text, char quote, std::string& word) {
  while (!text.empty() && !is_line_end(text.front())) {
    const char c = take_char(text);
    if (c == quote) return;
    if (c != '\\') {
      word += c;
    } else if (text.empty() || is_line_end(text.front())) {
      skip_to(text, text.find_first_not_of(kSpace));
    } else {
      word += unescape(take_char(text));
    }
  }
}

}  // namespace

std::vector<std::string> split_argument_file(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    std::string word;
    bool quoted = false;
    while (!text.empty() && !is_space(text.front())) {
      const char c = take_char(text);
      if (is_quote(c)) {
        take_quoted(text, c, word);
        quoted = true;
      } else if (c == '#') {
        skip_to(text, text.find_first_of("\r\n"));
        if (!quoted) word.clear();  // As in `java`, a comment takes with it a bare word that it touches.
      } else {
        word += c;
      }
    }
    if (quoted || !word.empty()) words.push_back(std::move(word));
    skip_to(text, text.find_first_not_of(kSpace));
  }
  return words;
}

std::vector<std::string> split_variable(std::string_view name, std::string_view value) {
  std::vector<std::string> words;
  while (skip_to(value, value.find_first_not_of(kSpace)), !value.empty()) {
    std::string& word = words.emplace_back();
    while (!value.empty() && !is_space(value.front())) {
      const char c = take_char(value);
      if (!is_quote(c)) {
        word += c;
        continue;
      }
      const size_t end = value.find(c);
      if (end == std::string_view::npos) fail("unmatched quote in {}", name);
      word += value.substr(0, end);
      value.remove_prefix(end + 1);
    }
  }
  return words;
}

bool Arguments::has_next() {
  while (expand_files_ && literal_count_ == 0 && !pending_.empty()) {
    std::string& next = pending_.front();
    if (next.size() < 2 || next[0] != '@') break;
    if (next[1] == '@') {
      next.erase(0, 1);
      literal_count_ = 1;
    } else {
      const std::vector<std::string> words = split_argument_file(read_text_file(next.substr(1), kLargestArgumentFile));
      pending_.pop_front();
      pending_.insert(pending_.begin(), words.begin(), words.end());
      literal_count_ = words.size();
    }
  }
  return !pending_.empty();
}

std::string Arguments::take() {
  std::string next = std::move(pending_.front());
  pending_.pop_front();
  if (literal_count_ > 0) --literal_count_;
  return next;
}

std::vector<std::string> Arguments::take_rest() {
  const std::deque<std::string> rest = std::exchange(pending_, {});
  return {rest.begin(), rest.end()};
}

}  // namespace heddle::cli
