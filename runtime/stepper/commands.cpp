#include "runtime/stepper/commands.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/explore/channel.hpp"
#include "runtime/explore/replay.hpp"
#include "runtime/seeded/tracker.hpp"
#include "threading/options/choices.hpp"

namespace heddle::runtime {
namespace {

using Seek = Journal::Seek;
using Point = StopPoint::Kind;

constexpr std::string_view kBlanks = " \t";

[[noreturn]] void reject(const std::string& why) { throw std::invalid_argument(printable(why)); }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace

struct Commands::Entry {
  std::string_view name;
  std::string_view alias;
  std::string_view argument;
  std::string_view help;
  void (*run)(Commands&);
};

std::vector<Commands::Entry> Commands::table() {
  // clang-format off
  return {
    {"step", "s", "[N]", "go to the next line, into calls", [](Commands& c) { c.step(Unit::Line, true); }},
    {"next", "n", "[N]", "go to the next line, over calls", [](Commands& c) { c.step(Unit::Line, false); }},
    {"stepi", "si", "[N]", "execute one instruction, into calls", [](Commands& c) { c.step(Unit::Instruction, true); }},
    {"nexti", "ni", "[N]", "execute one instruction, over calls", [](Commands& c) { c.step(Unit::Instruction, false); }},
    {"finish", "out", "", "run until the frame is left", [](Commands& c) { c.step(Unit::Frame, false); }},
    {"continue", "c", "", "run all threads until a break, watch or catch", [](Commands& c) { c.resume(); }},
    {"back", "rs", "[N]", "go back one line", [](Commands& c) { c.stepper_.go_back(Seek::Lines, c.count()); }},
    {"backi", "rsi", "[N]", "go back one instruction",
     [](Commands& c) { c.stepper_.go_back(Seek::Instructions, c.count()); }},
    {"rcontinue", "rc", "", "go back to the last break, watch or catch",
     [](Commands& c) { c.stepper_.go_back(Seek::StopPoint, 1); }},
    {"break", "b", "PLACE", "stop at Bank.pay, Bank.pay@12, Bank.java:7 or a line of this file",
     [](Commands& c) { c.add_point(Point::Break); }},
    {"watch", "", "FIELD", "stop before Bank.total is written", [](Commands& c) { c.add_point(Point::Watch); }},
    {"catch", "", "[CLASS]", "stop when such an exception is thrown", [](Commands& c) { c.add_point(Point::Catch); }},
    {"points", "", "", "list the breaks, watches and catches", [](Commands& c) { c.list_points(); }},
    {"delete", "d", "[N]", "remove one of them, or all", [](Commands& c) { c.delete_points(); }},
    {"list", "l", "", "show the instructions around this one",
     [](Commands& c) { c.stepper_.say(list_code(*c.frame_with_code().frame, c.stepper_.notes_)); }},
    {"stack", "", "", "show the operand stack, top last", [](Commands& c) {
       const ShownFrame shown = c.frame_with_code();
       c.stepper_.say(c.stepper_.notes_.operands(*shown.frame, shown.callee_locals) + '\n');
     }},
    {"locals", "", "", "show the local variables", [](Commands& c) { c.show_locals(); }},
    {"print", "p", "VALUE", "show total, $2, this.next.name, Bank.accounts[3] and the like",
     [](Commands& c) { c.stepper_.say(describe_fully(evaluate(c.argument_, c.scope())) + '\n'); }},
    {"statics", "", "[CLASS]", "show the static fields of a class", [](Commands& c) { c.show_statics(); }},
    {"frames", "where", "", "list the thread's frames", [](Commands& c) { c.show_frames(); }},
    {"frame", "f", "[N]", "look at that frame", [](Commands& c) { c.select_frame(); }},
    {"threads", "", "", "list the threads", [](Commands& c) { c.show_threads(); }},
    {"thread", "t", "NAME|N", "look at that thread, which then steps next", [](Commands& c) { c.select_thread(); }},
    {"monitors", "", "", "show who holds each monitor, and who waits",
     [](Commands& c) { c.stepper_.say(describe_monitors()); }},
    {"library", "", "on|off", "whether steps enter the JDK's code", [](Commands& c) { c.choose_library(); }},
    {"save", "", "FILE", "write the run so far as a schedule", [](Commands& c) { c.save(); }},
    {"help", "h", "", "show this list", [](Commands& c) { c.help(); }},
    {"quit", "q", "", "end the program and the stepper",
     [](Commands& c) { c.stepper_.leave(c.stepper_.record_.failure.empty() ? kPassed : kFoundBug); }},
  };
  // clang-format on
}

bool Commands::obey(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || line.starts_with('#')) return false;
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  argument_ = trimmed(line.substr(word.size()));
  try {
    std::vector<std::string_view> names;
    for (const Entry& entry : table()) {
      names.push_back(entry.name);
      if (word != entry.name && word != entry.alias) continue;
      if (entry.argument.empty() && !argument_.empty()) reject("it takes no argument");
      if (!entry.argument.empty() && entry.argument[0] != '[' && argument_.empty())
        reject(fmt::format("it needs {}", entry.argument));
      entry.run(*this);
      return goes_on_;
    }
    reject(fmt::format("unknown command{} (help shows them all)", threading::did_you_mean(word, names)));
  } catch (const std::invalid_argument& error) {
    dprintf(stepper_.errors_, "%s: %s\n", printable(word).c_str(), error.what());
  }
  return false;
}

uint32_t Commands::count() const {
  const uint32_t number = argument_.empty() ? 1 : parse_number(argument_);
  if (number == 0) reject("the count must be at least 1");
  return number;
}

const Runner& Commands::runner() const {
  const Runner* runner = stepper_.focus();
  if (runner == nullptr) reject("the thread has ended");
  return *runner;
}

ShownFrame Commands::frame() const {
  const std::vector<ShownFrame> frames = frames_of(*runner().thread);
  if (frames.empty()) reject("the thread is in no method");
  return frames[stepper_.selected_frame_];
}

ShownFrame Commands::frame_with_code() const {
  const ShownFrame shown = frame();
  if (!shown.frame->method().is_interpreted()) reject("the method is native");
  return shown;
}

NameScope Commands::scope() const {
  NameScope scope;
  for (const Loader* loader : {stepper_.program_loader_, &boot_loader()}) {
    std::ranges::copy_if(loader->classes(), std::back_inserter(scope.classes),
                         [](const Class* type) { return type->file != nullptr; });
  }
  std::stable_partition(scope.classes.begin(), scope.classes.end(),
                        [](const Class* type) { return !is_library(*type); });
  if (stepper_.focus() == nullptr || frames_of(*runner().thread).empty()) return scope;
  Frame& own = *frame().frame;
  scope.holder = own.method().holder;
  if (own.method().is_interpreted()) scope.locals = stepper_.notes_.locals(own);
  return scope;
}

/// In the thread in focus, if that can run.
void Commands::resume() {
  if (stepper_.is_over_) reject("the run is over; back or quit");
  Steering& steering = stepper_.steering_;
  if (runner().is_ready && stepper_.focus_ != steering.next_to_run(tracker().dispatcher().current().id)) {
    if (steering.follows_script() && stepper_.journal_.script_end == UINT64_MAX)
      stepper_.say("Leaving the schedule.\n");
    steering.pick(stepper_.focus_);
  }
  steering.stepped.reset();
  stepper_.goal_.reset();
  goes_on_ = true;
}

void Commands::step(Unit unit, bool enters_calls) {
  Stepper::Goal goal{unit, enters_calls, count()};
  if (!stepper_.is_over_) {
    if (!runner().is_ready) reject(fmt::format("{} {}", label_of(runner()), describe_state(runner())));
    if (!frames_of(*runner().thread).empty() && stepper_.is_shown(frame().frame->method())) goal.depth = frame().depth;
  }
  resume();
  stepper_.steering_.stepped = stepper_.focus_;
  stepper_.goal_ = goal;
}

void Commands::add_point(Point kind) {
  StopPoint point{stepper_.journal_.last_point + 1, kind, argument_};
  if (kind == Point::Break && argument_.find_first_not_of("0123456789") == std::string::npos) {
    const classfile::ClassFile& file = *frame().frame->method().holder->file;
    point.place = fmt::format("{}:{}", source_file(file).value_or(file.name), argument_);
  }
  stepper_.points_.add(point);
  stepper_.journal_.last_point++;
  const bool applies =
      std::ranges::any_of(scope().classes, [&](const Class* type) { return StopPoints::applies_to(point, *type); });
  stepper_.say(describe(point) + (applies ? "\n" : " (nothing that is loaded so far matches)\n"));
}

void Commands::delete_points() {
  if (!argument_.empty()) return stepper_.points_.remove(parse_number(argument_.substr(argument_[0] == '#' ? 1 : 0)));
  stepper_.points_ = {};
}

void Commands::list_points() {
  if (stepper_.points_.all().empty()) stepper_.say("There are none.\n");
  for (const StopPoint& point : stepper_.points_.all()) stepper_.say(describe(point) + '\n');
}

void Commands::show_locals() {
  const std::vector<Variable> locals = stepper_.notes_.locals(*frame_with_code().frame);
  if (locals.empty()) stepper_.say("There are none.\n");
  for (const Variable& local : locals) {
    stepper_.say(fmt::format("${}{}{} = {}\n", local.slot, local.name.empty() ? "" : " ", printable(local.name),
                             describe(local.value)));
  }
}

void Commands::show_frames() {
  frame();
  size_t index = 0;
  for (const ShownFrame& shown : frames_of(*runner().thread)) {
    stepper_.say(fmt::format("{} {} {}\n", index == stepper_.selected_frame_ ? '*' : ' ', index,
                             describe_frame(*shown.frame, stepper_.notes_)));
    index++;
  }
}

void Commands::select_frame() {
  const size_t index = argument_.empty() ? stepper_.selected_frame_ : parse_number(argument_);
  if (index >= frames_of(*runner().thread).size()) reject(fmt::format("there is no frame {}", index));
  stepper_.selected_frame_ = index;
  stepper_.show_focus();
}

void Commands::show_statics() {
  const Class* type = argument_.empty() ? frame().frame->method().holder : scope().find_class(argument_);
  if (type == nullptr) reject(fmt::format("no class '{}' is loaded", argument_));
  stepper_.say(describe_statics(*type) + '\n');
}

void Commands::show_threads() {
  for (const Runner* one : live_runners()) {
    // Until the program has a second thread, the library's are not marked.
    if (one->id != stepper_.focus_ && (one->is_service || !stepper_.has_begun_)) continue;
    const std::vector<ShownFrame> frames = frames_of(*one->thread);
    const auto own =
        std::ranges::find_if(frames, [&](const ShownFrame& shown) { return stepper_.is_shown(shown.frame->method()); });
    stepper_.say(fmt::format("{} {} {} {}{}\n", one->id == stepper_.focus_ ? '*' : ' ', one->id, label_of(*one),
                             describe_state(*one),
                             own != frames.end() ? ", at " + describe_frame(*own->frame, stepper_.notes_) : ""));
  }
}

void Commands::select_thread() {
  std::vector<const Runner*> named = live_runners();
  std::erase_if(named, [&](const Runner* one) {
    return std::to_string(one->id) != argument_ && one->thread->name() != argument_;
  });
  if (named.size() != 1)
    reject(fmt::format("{} '{}' (threads lists them)", named.empty() ? "there is no thread" : "several threads are",
                       argument_));
  stepper_.is_in_library_ = false;
  stepper_.focus_on(named[0]->id);
  stepper_.show_focus();
}

void Commands::choose_library() {
  if (argument_ != "on" && argument_ != "off") reject("it needs on or off");
  stepper_.journal_.shows_library = argument_ == "on";
  stepper_.is_in_library_ = false;
}

/// The process that reads the commands writes the file, since it has stayed in the user's folder.
void Commands::save() {
  send_message(stepper_.socket_, Message::Kind::Save, argument_ + '\n' + to_text(stepper_.schedule_so_far()));
}

void Commands::help() {
  for (const Entry& entry : table()) {
    stepper_.say(
        fmt::format("{:<18}{:<7}{}\n", fmt::format("{} {}", entry.name, entry.argument), entry.alias, entry.help));
  }
}

}  // namespace heddle::runtime
