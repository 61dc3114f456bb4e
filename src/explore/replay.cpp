#include "runtime/explore/replay.hpp"

#include <filesystem>

#include "src/errors.hpp"
#include "src/explore/commands.hpp"
#include "src/explore/subject.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view kClosing =
    R"(Exits with 1 if the program fails as it did, and with 2 if the run or the program differs.
VM options such as --trace, --gc or -cp win over those in the file. It runs in the directory that the file names, unless
that is gone or a class path is given.)";

class Replay final : public Command {
 public:
  Syntax syntax() override {
    return {{{"FILE", "", "a schedule that heddle explore wrote", &path_, true}}, &options_, kClosing};
  }

  int failure_status() const override { return runtime::kTrouble; }

  int run() override {
    const std::filesystem::path here = std::filesystem::current_path();
    const runtime::Schedule schedule = read_schedule(path_, options_);
    Subject subject(schedule, options_);
    for (std::string* output : {&subject.settings.stats_path, &subject.settings.trace_path}) {
      if (!output->empty() && *output != "-") *output = here / *output;
    }
    subject.run(runtime::direct_replay(schedule, subject.jdk_version, stderr), schedule.junit);
  }

 private:
  std::string path_;
  std::vector<std::string> options_;
};

}  // namespace

Command* create_replay_command() { return new Replay; }

}  // namespace heddle::cli
