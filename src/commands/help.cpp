#include "src/commands/help.hpp"

#include <fmt/format.h>

#include "runtime/seeded/strategies.hpp"
#include "src/options/table.hpp"
#include "src/options/words.hpp"
#include "threading/policies/catalog.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSyntaxWidth = 29;

std::string entry(std::string_view syntax, std::string_view help) {
  if (help.empty()) return fmt::format("  {}\n", syntax);
  if (syntax.size() > kSyntaxWidth) return fmt::format("  {}\n{}", syntax, entry("", help));
  return fmt::format("  {:{}}  {}\n", syntax, kSyntaxWidth, help);
}

std::string syntax_of(const Option& option) {
  const std::vector<std::string_view> names = split_words(option.names);
  if (option.form == Form::Joined) return fmt::format("{}{}", names.back(), option.value_name);
  if (option.form == Form::Colon) return fmt::format("{}[:{}]", names.back(), option.value_name);
  if (option.form == Form::Flag) return std::string(names.back());
  if (names.size() == 1) return fmt::format("{} {}", names.back(), option.value_name);
  return fmt::format("{}, {} {}", names.front(), names.back(), option.value_name);
}

HelpSection section(std::string title, Owner owner) {
  HelpSection section{std::move(title), {}};
  for (const Option& option : option_table()) {
    if (option.owner == owner && !option.help.empty()) section.entries.push_back({syntax_of(option), option.help});
  }
  return section;
}

void add_parameters(HelpSection& section, auto parameters) {
  for (const auto& parameter : parameters) {
    section.entries.push_back({fmt::format("  {}={}", parameter.name, parameter.value_name), parameter.summary});
  }
}

HelpSection catalogue(std::string_view title, std::string_view option, std::string_view noun, auto choices,
                      auto common_parameters) {
  HelpSection section{fmt::format("{}, for {} NAME[:KEY=VALUE,...]", title, option), {}};
  for (const auto* choice : choices) {
    section.entries.push_back({std::string(choice->name), choice->summary});
    add_parameters(section, choice->parameters);
  }
  section.entries.push_back({"PATH.so", "a plug-in"});
  if (!common_parameters.empty()) section.entries.push_back({fmt::format("every {} takes", noun), ""});
  add_parameters(section, common_parameters);
  return section;
}

/// Each has an empty line before it.
std::string text_of(const std::vector<HelpSection>& sections) {
  std::string text;
  for (const HelpSection& section : sections) {
    text += fmt::format("\n{}:\n", section.title);
    for (const auto& [syntax, help] : section.entries) text += entry(syntax, help);
  }
  return text;
}

}  // namespace

std::vector<HelpSection> option_sections() {
  return {section("Heddle's options", Owner::Heddle), section("Launching, as in java", Owner::Launcher),
          section("The VM, as in java", Owner::Vm)};
}

std::vector<HelpSection> choice_sections() {
  HelpSection compiler{"Parameters of --jit on and --jit eager", {}};
  add_parameters(compiler, runtime::jit::parameters());
  HelpSection topics{"Topics, for --log", {}};
  for (const auto& topic : threading::kTopics) topics.entries.push_back({std::string(topic.name), topic.summary});
  return {catalogue("Scheduling policies", "--scheduler", "policy", threading::policies(),
                    threading::common_policy_parameters()),
          catalogue("Collectors", "--gc", "collector", gc::collectors(), gc::common_parameters()),
          catalogue("Strategies", "explore --strategy", "strategy", runtime::strategies(),
                    std::span<runtime::StrategyParameter>()),
          compiler, topics};
}

std::string help_text(std::span<const Subcommand> commands) {
  HelpSection listed{"Commands", {}};
  for (const Subcommand& command : commands) listed.entries.push_back({std::string(command.name), command.summary});
  return fmt::format("Heddle, {}.\n\nusage: {}\n{}{}\n{}", kTagline, fmt::join(kSynopses, "\n       "),
                     text_of({listed}), text_of(option_sections()), kOptionNotes);
}

std::string list_text() { return text_of(choice_sections()).substr(1); }

}  // namespace heddle::cli
