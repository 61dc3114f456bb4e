#pragma once

#include <string>
#include <string_view>

#include "runtime/classfile/edit/model.hpp"
#include "runtime/classfile/text/vocabulary.hpp"

namespace heddle::classfile {

struct Token {
  enum class Kind : uint8_t { Word, String, Open, Close, LineEnd, FileEnd };

  Kind kind = Kind::LineEnd;
  std::string_view source;  ///< Without a string's quotes.
  Position position;

  bool is(std::string_view word) const { return kind == Kind::Word && source == word; }
  /// Of a word or a string, in modified UTF-8.
  std::string text() const;
};

/// Cuts text into tokens. Commas are blanks, and so are line ends between braces. Throws `AssemblyError`.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  const Token& peek() const { return next_; }
  Token take();
  bool at_line_end() const { return next_.kind >= Token::Kind::LineEnd; }
  /// Skips empty lines, and returns whether there is another.
  bool start_line();

  /// Each `accept` takes the next token only if it is what is asked for. Each `expect` throws if it is not.
  bool accept(std::string_view word);
  bool accept(Token::Kind kind);
  std::optional<uint16_t> accept(Words words);
  void expect(std::string_view word);
  void expect_line_end() const;
  uint16_t expect(Words words, std::string_view what);
  /// A word or a string.
  Token expect_text(std::string_view what);
  int64_t expect_integer(std::string_view what, int64_t least, int64_t most);

  /// Calls `parse_item` until the closing brace. It must take a token or throw.
  template <typename ParseItem>
  void expect_list(ParseItem parse_item) {
    if (!accept(Token::Kind::Open)) fail_expecting("'{'");
    while (!accept(Token::Kind::Close)) parse_item();
  }

  [[noreturn]] void fail_expecting(std::string_view what) const { fail_expecting(what, next_); }
  [[noreturn]] static void fail_expecting(std::string_view what, const Token& found);

  /// Starts again the count by which a class is kept under `kMaxModelBytes`.
  void start_class() { spent_ = 0; }

 private:
  void advance();
  size_t blank_length() const;
  size_t line_end_length() const;
  bool at_comment() const { return text_.substr(at_).starts_with("//"); }
  void scan_string();

  std::string_view text_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  int depth_ = 0;
  Position outermost_brace_;
  size_t spent_ = 0;
  Token next_;
};

}  // namespace heddle::classfile
