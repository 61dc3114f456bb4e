#pragma once

#include <string>
#include <string_view>

#include "runtime/classfile/edit/model.hpp"
#include "runtime/classfile/text/vocabulary.hpp"

namespace heddle::classfile {

/// Writes the pieces that lines are made of, with a blank between them: the inverse of operand_parser.hpp.
class LineWriter {
 public:
  explicit LineWriter(std::string& out) : out_(out), line_start_(out.size()) {}

  /// Starts a line.
  LineWriter& start(size_t indent, std::string_view head = {});
  /// Ends it, with the comment if there is one.
  void end(std::string_view comment = {});

  LineWriter& word(std::string_view text);
  LineWriter& number(int64_t value) { return word(std::to_string(value)); }
  LineWriter& quoted(std::string_view text);
  /// In quotes if it must be, or if it would read as `keyword` or as one of `keywords`.
  LineWriter& name(std::string_view text, std::string_view keyword = {}, Words keywords = {});
  /// The next name is kept from reading as one more flag.
  LineWriter& flags(uint16_t flags, FlagSet set);
  LineWriter& name_and_type(std::string_view member, std::string_view descriptor);
  LineWriter& method_handle(const Constant& handle);
  /// As the operand of `ldc` if it can be one.
  LineWriter& constant(const Constant& constant);
  LineWriter& values(const Layout& layout, const std::vector<Value>& values);
  /// With `on_one_line` false, each case of a switch has a line.
  LineWriter& instruction(const Op& op, bool on_one_line);

  /// Writes `{ a, b }`, or each item on a line of its own.
  template <typename Items, typename WriteItem>
  LineWriter& list(const Items& items, bool on_one_line, WriteItem write_item) {
    word("{");
    for (const auto& item : items) {
      if (!on_one_line) {
        break_line(indent_ + 2);
      } else if (&item != &*items.begin()) {
        out_ += ',';
      }
      write_item(item);
    }
    if (!on_one_line && !items.empty()) break_line(indent_);
    return word("}");
  }

 private:
  void separate();
  void break_line(size_t indent);
  bool is_bare_name(std::string_view text) const;
  void member(const Constant& member, bool marks_interface);
  void row(std::span<const Part> parts, const std::vector<Value>& values);
  void value(const Part& part, const Value& value);

  std::string& out_;
  size_t line_start_;
  size_t indent_ = 0;
  bool at_start_ = true;
  Words flags_before_;                ///< Set if flags were the last thing written.
  std::string_view omitted_keyword_;  ///< Of an optional part that was left out just before.
};

}  // namespace heddle::classfile
