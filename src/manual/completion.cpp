#include <fmt/format.h>

#include "src/manual/formats.hpp"
#include "src/options/table.hpp"
#include "src/options/words.hpp"
#include "threading/policies/catalog.hpp"

namespace heddle::cli {
namespace {

/// Where it offers nothing, bash offers files.
constexpr std::string_view kScript = R"(# Completion for bash, made by `heddle manual --completion`.
_heddle() {{
  local word=$2 previous=$3 words='' run_options='{}'
  # Bash splits --option=value at the sign.
  if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}      *) words=$run_options ;;
    esac
  elif ((COMP_CWORD == 1)); then
    words='{}'
  else
    case $previous in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _heddle heddle
)";

/// An option that is joined to its value cannot be finished with a space, so it is left out.
std::vector<std::string_view> run_options() {
  std::vector<std::string_view> names{"--help"};
  for (const Option& option : option_table()) {
    if (option.help.empty() || option.form == Form::Joined) continue;
    for (const std::string_view name : split_words(option.names)) names.push_back(name);
  }
  return names;
}

std::string options_case(const Subcommand& subcommand, const Syntax& syntax) {
  std::string names = syntax.program != nullptr ? "$run_options" : "--help";
  for (const Argument& argument : syntax.arguments) {
    if (argument.names.starts_with('-')) names += fmt::format(" {}", argument.names.substr(argument.names.find("--")));
  }
  return fmt::format("      {}) words=\"{}\" ;;\n", subcommand.name, names);
}

/// Those of a catalogue, or else those that the option's help spells out as `a|b=N|c[:...]`.
std::vector<std::string_view> values_of(const Option& option) {
  std::vector<std::string_view> values;
  if (option.names == "--scheduler") {
    for (const auto* policy : threading::policies()) values.push_back(policy->name);
  } else if (option.names == "--gc") {
    for (const auto* collector : gc::collectors()) values.push_back(collector->name);
  } else if (option.names == "--log") {
    for (const threading::TopicInfo& topic : threading::kTopics) values.push_back(topic.name);
  } else if (option.form == Form::Separate && option.value_name.find('|') != std::string_view::npos) {
    for (const std::string_view value : split_words(option.value_name, '|')) {
      values.push_back(value.substr(0, value.find_first_of("=[")));
    }
  }
  return values;
}

}  // namespace

std::string bash_completion(std::span<const DescribedCommand> commands) {
  std::vector<std::string_view> names;
  std::string option_cases;
  for (const auto& [subcommand, syntax] : commands) {
    names.push_back(subcommand.name);
    if (!syntax.arguments.empty()) option_cases += options_case(subcommand, syntax);
  }
  std::string value_cases;
  for (const Option& option : option_table()) {
    const std::vector<std::string_view> values = values_of(option);
    if (values.empty()) continue;
    value_cases +=
        fmt::format("      {}) words='{}' ;;\n", fmt::join(split_words(option.names), " | "), fmt::join(values, " "));
  }
  return fmt::format(kScript, fmt::join(run_options(), " "), option_cases, fmt::join(names, " "), value_cases);
}

}  // namespace heddle::cli
