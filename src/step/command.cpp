// `heddle step`. This process reads the commands, and a child runs the VM, since going backwards takes a new one.

#include "src/step/command.hpp"

#include <fcntl.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "runtime/explore/channel.hpp"
#include "runtime/explore/replay.hpp"
#include "runtime/stepper/tools.hpp"
#include "src/commands/tools.hpp"
#include "src/errors.hpp"
#include "src/explore/child.hpp"
#include "src/explore/subject.hpp"
#include "src/files/output_file.hpp"
#include "src/files/text_file.hpp"
#include "src/step/line_editor.hpp"

namespace heddle::cli {
namespace {

using runtime::Message;

class Step final : public Command {
 public:
  Syntax syntax() override {
    return {{{"--replay", "FILE", "follow a schedule, which also names the program", &replayed_},
             {"--input", "FILE", "the program's standard input; by default it has none", &input_}},
            &arguments_,
            "Commands come from standard input, and `help` lists them. Examples:\n"
            "  heddle step -cp classes Bank\n"
            "  heddle step --replay bug.schedule"};
  }

  int failure_status() const override { return runtime::kTrouble; }

  int run() override {
    const std::filesystem::path here = std::filesystem::current_path();
    input_ = std::filesystem::absolute(input_);
    if (access(input_.c_str(), R_OK) != 0) fail("cannot read '{}': {}", input_, std::strerror(errno));
    const bool replays = !replayed_.empty();
    runtime::Schedule schedule = replays ? read_schedule(replayed_, arguments_) : schedule_for(arguments_);
    Subject subject(schedule, replays ? arguments_ : std::vector<std::string>());
    if (subject.settings.vm.log_topics.contains(threading::Topic::Bytecode))
      fail("--log bytecode does not go with step");
    subject.settings.vm.jit.mode = runtime::jit::Mode::Off;
    schedule.jdk = subject.jdk_version;
    auto* printer = find_in_tools<runtime::InstructionPrinter>("heddle_tool_print_instruction");
    // Ctrl-C is for the child, where it stops the program.
    std::signal(SIGINT, [](int) {});

    for (std::string journal;;) {
      Child child([&](int socket) {
        const Descriptor input(open(input_.c_str(), O_RDONLY | O_CLOEXEC));
        dup2(input.get(), STDIN_FILENO);
        subject.run(runtime::direct_by_hand(schedule, journal, socket, printer), schedule.junit);
      });
      journal = serve(child.socket(), here);
      if (journal.empty()) return child.wait();
    }
  }

 private:
  /// Returns the child's journal, or nothing if it has ended for good.
  std::string serve(int socket, const std::filesystem::path& here) {
    while (const std::optional<Message> message = runtime::receive_message(socket)) {
      if (message->kind == Message::Kind::Restart) return message->text;
      if (message->kind == Message::Kind::Command) {
        runtime::send_message(socket, Message::Kind::Command, read_command());
        continue;
      }
      const size_t end = message->text.find('\n');
      try {
        OutputFile(here / message->text.substr(0, end)).write(message->text.substr(end + 1));
      } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "save: %s\n", error.what());
      }
    }
    return {};
  }

  /// At a terminal, an empty line repeats the one before.
  std::string read_command() {
    const bool is_typed = isatty(STDIN_FILENO) != 0;
    std::string line;
    const bool has_line = is_typed ? find_in_tools<decltype(heddle_tool_edit_line)>("heddle_tool_edit_line")(line)
                                   : read_script_line(line);
    if (!has_line) return "quit";
    line.erase(line.find_last_not_of("\r\n") + 1);
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    return is_typed && line.empty() ? last_command_ : last_command_ = line;
  }

  /// A line ends in LF, CR LF or CR. It never looks ahead, since a program may be writing the script as it goes.
  bool read_script_line(std::string& line) {
    for (char next = 0; std::cin.get(next);) {
      const bool follows_return = std::exchange(last_read_, next) == '\r';
      if (next == '\n' && follows_return) continue;
      if (next == '\n' || next == '\r') return true;
      line += next;
    }
    return !line.empty();
  }

  char last_read_ = 0;
  std::string replayed_;
  std::string input_ = "/dev/null";
  std::vector<std::string> arguments_;
  std::string last_command_;
};

}  // namespace

Command* create_step_command() { return new Step; }

}  // namespace heddle::cli
