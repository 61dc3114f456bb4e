#include "src/commands/help.hpp"

#include <fmt/core.h>

#include "src/options/table.hpp"
#include "src/options/words.hpp"
#include "threading/policies/catalog.hpp"

namespace heddle::cli {
namespace {

constexpr size_t kSyntaxWidth = 29;

constexpr std::string_view kUsage = R"(Heddle, a Java VM whose threads are fibers.

usage: heddle [run] [options] Main [args]
       heddle [run] [options] -jar app.jar [args]
       heddle [run] [options] -m module/Main [args]
       heddle [run] [options] (Main.java | Main.j) [args]
       heddle COMMAND --help
)";

constexpr std::string_view kClosing = R"(
A SIZE is in bytes, or ends in k, m or g. @FILE reads arguments from a file, and JDK_JAVA_OPTIONS and
JAVA_TOOL_OPTIONS are read as java reads them. HotSpot's tuning flags are ignored with a note.
)";

std::string entry(std::string_view syntax, std::string_view help) {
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

std::string section(std::string_view title, Owner owner) {
  std::string text = fmt::format("\n{}:\n", title);
  for (const Option& option : option_table()) {
    if (option.owner == owner && !option.help.empty()) text += entry(syntax_of(option), option.help);
  }
  return text;
}

template <typename Target>
std::string parameter_entries(std::span<const threading::Parameter<Target>> parameters) {
  std::string text;
  for (const auto& parameter : parameters) {
    text += entry(fmt::format("  {}={}", parameter.name, parameter.value_name), parameter.summary);
  }
  return text;
}

std::string choices_section(std::string_view title, std::string_view option, std::string_view noun, auto choices,
                            auto common_parameters) {
  std::string text = fmt::format("{}, for {} NAME[:KEY=VALUE,...]:\n", title, option);
  for (const auto* choice : choices)
    text += entry(choice->name, choice->summary) + parameter_entries(choice->parameters);
  return fmt::format("{}{}  every {} takes\n{}", text, entry("PATH.so", "a plug-in"), noun,
                     parameter_entries(common_parameters));
}

std::string topics_section() {
  std::string text = "\nTopics, for --log:\n";
  for (const threading::TopicInfo& topic : threading::kTopics) text += entry(topic.name, topic.summary);
  return text;
}

}  // namespace

std::string help_text(std::span<const Subcommand> commands) {
  std::string opening = fmt::format("{}\nCommands:\n", kUsage);
  for (const Subcommand& command : commands) opening += entry(command.name, command.summary);
  return fmt::format("{}{}{}{}{}", opening, section("Heddle's options", Owner::Heddle),
                     section("Launching, as in java", Owner::Launcher), section("The VM, as in java", Owner::Vm),
                     kClosing);
}

std::string list_text() {
  return choices_section("Scheduling policies", "--scheduler", "policy", threading::policies(),
                         threading::common_policy_parameters()) +
         '\n' + choices_section("Collectors", "--gc", "collector", gc::collectors(), gc::common_parameters()) +
         "\nParameters of --jit on and --jit eager:\n" + parameter_entries(runtime::jit::parameters()) +
         topics_section();
}

}  // namespace heddle::cli
