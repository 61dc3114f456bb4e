#pragma once

#include <span>
#include <string_view>

#include "src/options/settings.hpp"

namespace heddle::cli {

/// How an option is joined to its value.
enum class Form {
  Flag,      ///< `-jar`
  Separate,  ///< `-cp PATH`; a name with two dashes also takes `--class-path=PATH`
  Joined,    ///< `-Xmx1g`
  Colon,     ///< `-ea` or `-ea:SCOPE`
};

/// Whose option it is.
enum class Owner {
  Launcher,  ///< The `java` command's: not valid in a list of VM options.
  Vm,        ///< Any Java VM's: a program sees it among its VM's arguments.
  Heddle,
};

/// One occurrence of an option.
struct Use {
  std::string_view text;  ///< The whole option, for messages.
  std::string_view name;
  std::string_view value;
};

struct Option {
  Owner owner;
  std::string_view names;  ///< Every spelling, with spaces between. The last is the canonical one.
  Form form;
  std::string_view value_name;
  std::string_view help;  ///< Empty to leave the option out of `--help`.
  /// Throws for a bad value.
  void (*apply)(Settings& settings, const Use& use);
};

/// Every option. The first that matches an argument takes it.
std::span<const Option> option_table();

}  // namespace heddle::cli
