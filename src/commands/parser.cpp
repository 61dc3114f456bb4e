#include "src/commands/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "src/errors.hpp"
#include "src/options/vm_options.hpp"
#include "src/options/words.hpp"

namespace heddle::cli {
namespace {

using Words = std::vector<std::string>;

bool is_option(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

CLI::Option* add_target(CLI::App& app, const std::string& names, bool* flag) {
  return app.add_flag_callback(names, [flag] { *flag = true; });
}

CLI::Option* add_target(CLI::App& app, const std::string& names, uint64_t* number) {
  return app.add_option(names, [names, number](const Words& values) {
    const std::optional<uint64_t> parsed = whole_number(values.back());
    if (!parsed) fail("{} {}: expected a whole number", names.substr(names.find(',') + 1), values.back());
    *number = *parsed;
    return true;
  });
}

CLI::Option* add_target(CLI::App& app, const std::string& names, std::string* text) {
  return app.add_option(names, [text](const Words& values) {
    *text = values.back();
    return true;
  });
}

CLI::Option* add_target(CLI::App& app, const std::string& names, Words* list) {
  CLI::Option* option = app.add_option(names, [list](const Words& values) {
    *list = values;
    return true;
  });
  return is_option(names) ? option->take_all() : option->expected(1, -1)->allow_extra_args();
}

void declare(CLI::App& app, const Argument& argument) {
  const auto add = [&](auto* target) { return add_target(app, std::string(argument.names), target); };
  CLI::Option* option = std::visit(add, argument.target);
  option->description(std::string(argument.help))->type_name(std::string(argument.value_name));
  option->required(argument.required);
}

[[noreturn]] void fail_unknown(const CLI::App& app, const std::string& word) {
  Words names;
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  fail("unknown option '{}'{} ({} --help shows them all)", word,
       did_you_mean(word.substr(0, word.find('=')), candidates), app.get_name());
}

/// Moves the VM's options and the program to `syntax.program`, and returns the subcommand's own arguments.
Words take_own(const CLI::App& app, const Syntax& syntax, const Words& words) {
  Words own;
  auto positional = syntax.arguments.begin();
  auto word = words.begin();
  while (word != words.end() && *word != "--") {
    Words* owner = &own;
    bool has_value = false;
    if (is_option(*word)) {
      if (const CLI::Option* option = app.get_option_no_throw(word->substr(0, word->find('=')))) {
        has_value = option->get_expected_min() > 0 && word->find('=') == std::string::npos;
        if (has_value && word + 1 == words.end()) fail("{0} needs a value: {0} {1}", *word, option->get_type_name());
      } else {
        const std::optional<size_t> length = syntax.program != nullptr ? option_length(*word) : std::nullopt;
        if (!length) fail_unknown(app, *word);
        if (names_module(*word)) break;
        owner = syntax.program;
        has_value = length > 1U;
      }
    } else if (syntax.program != nullptr) {
      positional = std::find_if(positional, syntax.arguments.end(), [](auto& next) { return !is_option(next.names); });
      if (positional == syntax.arguments.end() || !word->ends_with(positional->ending)) break;
      ++positional;
    }
    owner->push_back(*word++);
    if (has_value && word != words.end()) owner->push_back(*word++);
  }
  if (syntax.program != nullptr && word != words.end() && *word == "--") ++word;
  Words& rest = syntax.program != nullptr ? *syntax.program : own;
  rest.insert(rest.end(), word, words.end());
  return own;
}

}  // namespace
}  // namespace heddle::cli

bool heddle_parse_arguments(const heddle::cli::Subcommand& subcommand, const heddle::cli::Syntax& syntax,
                            const std::vector<std::string>& arguments) {
  using namespace heddle::cli;
  CLI::App app(fmt::format("heddle {}: {}\n", subcommand.name, subcommand.summary),
               fmt::format("heddle {}", subcommand.name));
  app.set_help_flag("-h,--help", "print this help");
  app.footer(std::string(syntax.closing));
  app.get_formatter()->column_width(32);
  if (syntax.program != nullptr) app.get_formatter()->label("OPTIONS", "OPTIONS] [VM OPTIONS] [PROGRAM ARGS");
  for (const Argument& argument : syntax.arguments) declare(app, argument);
  Words words = arguments;
  // CLI11 has no long options with one dash.
  if (app.get_option_no_throw("--class-path") != nullptr) {
    std::ranges::replace_if(
        words, [](auto& word) { return word == "-cp" || word == "-classpath"; }, "--class-path");
  }
  Words own = take_own(app, syntax, words);
  std::ranges::reverse(own);  // CLI11 takes them from the back.
  try {
    app.parse(own);
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return false;
  } catch (const CLI::ParseError& error) {
    fail("{} (see {} --help)", error.what(), app.get_name());
  }
  return true;
}
