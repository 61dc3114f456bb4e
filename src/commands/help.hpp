#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/commands/command.hpp"

namespace heddle::cli {

/// A titled list, which `--help`, `--list` and the manual page each lay out in their own way.
struct HelpSection {
  struct Entry {
    std::string syntax;  ///< Starts with spaces if it belongs to an entry above.
    std::string_view help;
  };

  std::string title;
  std::vector<Entry> entries;
};

inline constexpr std::string_view kTagline = "a Java VM whose threads are fibers";

inline constexpr std::string_view kSynopses[] = {
    "heddle [run] [options] Main [args]",
    "heddle [run] [options] -jar app.jar [args]",
    "heddle [run] [options] -m module/Main [args]",
    "heddle [run] [options] (Main.java | Main.j) [args]",
    "heddle COMMAND --help",
};

inline constexpr std::string_view kOptionNotes =
    "A SIZE is in bytes, or ends in k, m or g. @FILE reads arguments from a file, and JDK_JAVA_OPTIONS and\n"
    "JAVA_TOOL_OPTIONS are read as java reads them. HotSpot's tuning flags are ignored with a note.\n";

/// The options of `heddle run`, made from the option table.
std::vector<HelpSection> option_sections();

/// All that those options can choose from.
std::vector<HelpSection> choice_sections();

/// The text of `--help`.
std::string help_text(std::span<const Subcommand> commands);

/// The text of `--list`.
std::string list_text();

}  // namespace heddle::cli
