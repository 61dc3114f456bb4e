#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// Splits the text of an @argfile by `java`'s rules for quotes, escapes, comments and continued lines.
std::vector<std::string> split_argument_file(std::string_view text);

/// Splits the value of the environment variable `name`, where quotes group words and nothing else is special.
std::vector<std::string> split_variable(std::string_view name, std::string_view value);

/// The arguments still to be parsed. An @argfile is read only when the parser reaches it, since one that follows the
/// main class belongs to the program.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& arguments, bool expand_files)
      : pending_(arguments.begin(), arguments.end()), expand_files_(expand_files) {}

  /// Whether `take` has anything to return.
  bool has_next();
  std::string take();
  /// Everything left, with no more files expanded.
  std::vector<std::string> take_rest();
  void stop_expanding() { expand_files_ = false; }

 private:
  std::deque<std::string> pending_;
  size_t literal_count_ = 0;  ///< How many at the front are already expanded.
  bool expand_files_;
};

}  // namespace heddle::cli
