#include <fmt/core.h>

#include "src/commands/help.hpp"
#include "src/manual/formats.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view kDescription =
    "Heddle runs Java programs on the class library of an installed OpenJDK. Every thread is a fiber on a few "
    "workers,\n"
    "so the VM makes every scheduling decision and can measure every pause. Everything after the program's name goes\n"
    "to the program. The exit status is the program's, or 1 if it could not be started.\n";

/// Whole lines that roff prints as they are.
std::string literal(std::string_view text) {
  std::string roff;
  for (const char character : text) {
    if (roff.empty() || roff.back() == '\n') roff += "\\&";
    switch (character) {
      case '\\': roff += "\\e"; break;
      case '-': roff += "\\-"; break;
      case '\'': roff += "\\(aq"; break;
      case '`': roff += "\\(ga"; break;
      default: roff += character;
    }
  }
  return roff.ends_with('\n') ? roff : roff + '\n';
}

std::string item(std::string_view syntax, std::string_view help) {
  const std::string text = fmt::format(".TP\n.B\n{}{}", literal(syntax.substr(syntax.find_first_not_of(' '))),
                                       help.empty() ? "\\&\n" : literal(help));
  return syntax.starts_with(' ') ? fmt::format(".RS\n{}.RE\n", text) : text;
}

std::string subsections(const std::vector<HelpSection>& sections) {
  std::string roff;
  for (const HelpSection& section : sections) {
    roff += ".SS\n" + literal(section.title);
    for (const auto& [syntax, help] : section.entries) roff += item(syntax, help);
  }
  return roff;
}

std::string subsection(const Subcommand& subcommand, const Syntax& syntax) {
  std::string roff = fmt::format(".SS heddle {}\n{}", subcommand.name, literal(subcommand.summary));
  for (const Argument& argument : syntax.arguments) {
    std::string names(argument.names);
    if (const size_t comma = names.find(','); comma != std::string::npos) names.insert(comma + 1, " ");
    roff += item(argument.value_name.empty() ? names : fmt::format("{} {}", names, argument.value_name), argument.help);
  }
  if (syntax.program != nullptr) roff += item("[options] [program [args]]", "as for heddle run");
  return syntax.closing.empty() ? roff : roff + fmt::format(".PP\n.nf\n{}.fi\n", literal(syntax.closing));
}

}  // namespace

std::string manual_page(std::span<const DescribedCommand> commands) {
  std::string roff = fmt::format(".TH HEDDLE 1 \"\" \"Heddle {}\"\n.nh\n.ad l\n", HEDDLE_VERSION);
  roff += fmt::format(".SH NAME\nheddle \\- {}\n.SH SYNOPSIS\n.nf\n", kTagline);
  for (const std::string_view synopsis : kSynopses) roff += literal(synopsis);
  roff += ".fi\n.SH DESCRIPTION\n" + literal(kDescription);
  roff += ".SH OPTIONS\n" + literal(kOptionNotes) + subsections(option_sections());
  roff += ".SH CHOICES\n" + subsections(choice_sections()) + ".SH COMMANDS\n";
  for (const auto& [subcommand, syntax] : commands) roff += subsection(subcommand, syntax);
  return roff + ".SH SEE ALSO\n.BR java (1),\nand the pages in\n.I share/doc/heddle\nof the installation.\n";
}

}  // namespace heddle::cli
