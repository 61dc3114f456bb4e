#include <algorithm>
#include <mutex>

#include "runtime/classes/watcher.hpp"
#include "runtime/explore/wording.hpp"
#include "runtime/interpreter/tracer.hpp"
#include "runtime/stepper/code_notes.hpp"
#include "threading/log.hpp"

namespace heddle::runtime {
namespace {

class BytecodeLog final : public Tracer {
 public:
  BytecodeLog(std::vector<std::string> patterns, InstructionPrinter* printer)
      : patterns_(std::move(patterns)), notes_(printer) {}

 private:
  bool follows(const Method& method) override {
    if (patterns_.empty()) return !is_library(*method.holder) && !method.is_hidden;
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return matches(method, pattern); });
  }

  void executing(Thread& thread) override {
    Frame& frame = *thread.frame;
    const std::lock_guard guard(mutex_);
    threading::log(threading::Topic::Bytecode,
                   fmt::format("{} {} @{}: {} {}", thread.name(), short_name(frame.method()), frame.bci(),
                               notes_.instruction(frame.method(), frame.bci()), notes_.operands(frame)));
  }

  const std::vector<std::string> patterns_;
  std::mutex mutex_;
  CodeNotes notes_;
};

}  // namespace

void log_bytecode(std::vector<std::string> patterns, InstructionPrinter* printer) {
  tracer = new BytecodeLog(std::move(patterns), printer);
}

}  // namespace heddle::runtime
