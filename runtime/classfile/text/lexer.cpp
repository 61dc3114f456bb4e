#include "runtime/classfile/text/lexer.hpp"

#include <fmt/core.h>

#include "runtime/classfile/text/numbers.hpp"
#include "runtime/classfile/text/strings.hpp"

namespace heddle::classfile {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::string describe(const Token& token) {
  constexpr size_t kLongest = 60;
  if (token.kind == Kind::String) return "a string";
  if (token.kind >= Kind::LineEnd) return token.kind == Kind::LineEnd ? "the end of the line" : "the end of the file";
  const std::string text = token.text();
  return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace

std::string Token::text() const {
  const bool quoted = kind == Kind::String;
  return decode_text(source, quoted, {position.line, position.column + (quoted ? 1 : 0)});
}

size_t Lexer::blank_length() const {
  const char c = text_[at_];
  if (c == ' ' || c == '\t' || c == ',' || c == '\f') return 1;
  if ((c & 0x80) == 0) return 0;
  for (const std::string_view blank : {kByteOrderMark, kNoBreakSpace}) {
    if (text_.substr(at_).starts_with(blank)) return blank.size();
  }
  return 0;
}

size_t Lexer::line_end_length() const {
  if (text_[at_] != '\r') return text_[at_] == '\n' ? 1 : 0;
  return text_.substr(at_).starts_with("\r\n") ? 2 : 1;
}

void Lexer::advance() {
  while (true) {
    while (at_ < text_.size() && blank_length() != 0) at_ += blank_length();
    next_ = {Kind::FileEnd, {}, {line_, static_cast<uint32_t>(at_ - line_start_ + 1)}};
    if (at_comment()) {
      while (at_ < text_.size() && line_end_length() == 0) ++at_;
    }
    if (at_ == text_.size()) {
      if (depth_ > 0) throw AssemblyError(outermost_brace_, "this brace is never closed");
      return;
    }
    if (line_end_length() == 0) break;
    line_start_ = at_ += line_end_length();
    ++line_;
    next_.kind = Kind::LineEnd;
    if (depth_ == 0) return;
  }

  const size_t start = at_;
  const auto is_punctuation = [&] { return text_[at_] == '{' || text_[at_] == '}' || text_[at_] == '"'; };
  if (text_[at_] == '"') return scan_string();
  if (is_punctuation()) {
    next_.kind = text_[at_++] == '{' ? Kind::Open : Kind::Close;
    if (depth_ == 0) outermost_brace_ = next_.position;
    depth_ = std::max(0, depth_ + (next_.kind == Kind::Open ? 1 : -1));
  } else {
    next_.kind = Kind::Word;
    while (at_ < text_.size() && !is_punctuation() && blank_length() + line_end_length() == 0 && !at_comment()) ++at_;
  }
  next_.source = text_.substr(start, at_ - start);
}

void Lexer::scan_string() {
  const size_t start = ++at_;
  for (bool escaped = false;; ++at_) {
    if (at_ == text_.size() || line_end_length() != 0)
      throw AssemblyError(next_.position, "this string is never closed");
    if (text_[at_] == '"' && !escaped) break;
    escaped = !escaped && text_[at_] == '\\';
  }
  next_.kind = Kind::String;
  next_.source = text_.substr(start, at_++ - start);
}

Token Lexer::take() {
  const Token token = next_;
  if (token.kind < Kind::LineEnd) spent_ += sizeof(Value) + token.source.size();
  if (spent_ > kMaxModelBytes)
    throw AssemblyError(token.position, "the class is too large: it passes 256 MB in memory");
  advance();
  return token;
}

bool Lexer::start_line() {
  while (next_.kind == Kind::LineEnd) advance();
  return next_.kind != Kind::FileEnd;
}

bool Lexer::accept(std::string_view word) { return next_.is(word) && accept(Kind::Word); }

bool Lexer::accept(Kind kind) {
  if (next_.kind != kind) return false;
  take();
  return true;
}

std::optional<uint16_t> Lexer::accept(Words words) {
  const auto code = next_.kind == Kind::Word ? code_for(words, next_.source) : std::nullopt;
  if (code) take();
  return code;
}

void Lexer::expect(std::string_view word) {
  if (!accept(word)) fail_expecting(fmt::format("'{}'", word));
}

void Lexer::expect_line_end() const {
  if (!at_line_end()) fail_expecting("the end of the line");
}

uint16_t Lexer::expect(Words words, std::string_view what) {
  if (const auto code = accept(words)) return *code;
  std::string choices;
  for (const Word& word : words) choices += fmt::format("{}{}", choices.empty() ? "" : ", ", word.text);
  fail_expecting(fmt::format("{} ({})", what, choices));
}

Token Lexer::expect_text(std::string_view what) {
  if (next_.kind > Kind::String) fail_expecting(what);
  return take();
}

int64_t Lexer::expect_integer(std::string_view what, int64_t least, int64_t most) {
  const auto value = next_.kind == Kind::Word ? parse_integer(next_.source) : std::nullopt;
  if (!value || *value < least || *value > most) fail_expecting(fmt::format("{} from {} to {}", what, least, most));
  take();
  return *value;
}

void Lexer::fail_expecting(std::string_view what, const Token& found) {
  const bool is_comment = found.kind == Kind::Word && (found.source.starts_with(';') || found.source == "#");
  throw AssemblyError(found.position, fmt::format("expected {}, found {}{}", what, describe(found),
                                                  is_comment ? "; a comment starts with //" : ""));
}

}  // namespace heddle::classfile
