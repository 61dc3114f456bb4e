#include "src/manual/command.hpp"

#include "src/commands/tools.hpp"
#include "src/files/output_file.hpp"
#include "src/manual/formats.hpp"

namespace heddle::cli {
namespace {

class Manual final : public Command {
 public:
  explicit Manual(std::span<const Subcommand> subcommands) : subcommands_(subcommands) {}

  Syntax syntax() override {
    return {.arguments = {{"--completion", "", "print the completion script for bash instead", &completes_}},
            .closing =
                "Examples:\n"
                "  heddle manual | man -l -\n"
                "  source <(heddle manual --completion)"};
  }

  int run() override {
    std::vector<std::unique_ptr<Command>> owners;
    std::vector<DescribedCommand> commands{{subcommands_.front(), {}}};
    for (const Subcommand& subcommand : subcommands_.subspan(1)) {
      commands.push_back({subcommand, owners.emplace_back(create_command(subcommand))->syntax()});
    }
    OutputFile("/dev/stdout").write(completes_ ? bash_completion(commands) : manual_page(commands));
    return EXIT_SUCCESS;
  }

 private:
  std::span<const Subcommand> subcommands_;
  bool completes_ = false;
};

}  // namespace

Command* create_manual_command(std::span<const Subcommand> subcommands) { return new Manual(subcommands); }

}  // namespace heddle::cli
