#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace heddle::cli {

/// One option or positional argument of a subcommand.
struct Argument {
  /// Such as "-o,--output". A name with no dash, such as "FILE", is positional.
  std::string_view names;
  std::string_view value_name;
  std::string_view help;
  /// Left as it is if the argument is absent. A `bool` makes a flag; a list may be given many times.
  std::variant<bool*, uint64_t*, std::string*, std::vector<std::string>*> target;
  bool required = false;
  /// Tells a positional argument from the start of `Syntax::program`: only a word that ends so is this argument.
  std::string_view ending = {};
};

/// What a subcommand accepts. Its `--help` is made from this.
struct Syntax {
  std::vector<Argument> arguments;
  /// If set, receives what `heddle run` would take: the VM's options, which may stand among the subcommand's own, then
  /// the program and all that follows it.
  std::vector<std::string>* program = nullptr;
  std::string_view closing = {};  ///< The end of `--help`: examples and notes.
};

/// A subcommand. Its members are the targets of its syntax.
class Command {
 public:
  virtual ~Command() = default;
  virtual Syntax syntax() = 0;
  /// Called once the arguments are stored. Returns the exit status, or throws the line that the user sees.
  virtual int run() = 0;
  /// The exit status after such a throw, or after bad arguments.
  virtual int failure_status() const { return 1; }
};

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// Set for a subcommand that runs a VM in this process, and so is part of libjvm.so. Any other is part of
  /// libheddle-tools.so, which defines `HEDDLE_TOOL Command* heddle_tool_NAME()`. The caller owns the result.
  Command* (*create)() = nullptr;
};

}  // namespace heddle::cli

/// Marks what libjvm.so looks up by name in libheddle-tools.so.
#define HEDDLE_TOOL extern "C" [[gnu::visibility("default")]]
