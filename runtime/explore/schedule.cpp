#include "runtime/explore/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace heddle::runtime {
namespace {

constexpr std::string_view kMagic = "heddle-schedule";
constexpr unsigned kVersion = 1;
constexpr std::string_view kBlanks = " \t";
constexpr auto kPreparationWords = std::to_array<std::string_view>({"load", "initialise", "link", "warm"});

std::string quoted(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '"' || character == '\\') escaped += '\\';
    escaped += character;
  }
  return '"' + printable(escaped) + '"';
}

/// The words of one line. Errors are thrown as std::invalid_argument.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(line) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    return rest_.empty() || rest_.front() == '#';
  }

  std::string text() {
    if (at_end()) throw std::invalid_argument("the line ends too soon");
    if (rest_.front() != '"') return std::string(take(std::min(rest_.find_first_of(kBlanks), rest_.size())));
    std::string text;
    for (take(1); !rest_.starts_with('"');) {
      if (rest_.starts_with("\\x")) {
        text += static_cast<char>(convert<uint8_t>(take(4).substr(2), 16));
        continue;
      }
      if (rest_.starts_with("\\\\") || rest_.starts_with("\\\"")) take(1);
      text += take(1);
    }
    take(1);
    return text;
  }

  template <typename Number>
  Number number(int base = 10) {
    return convert<Number>(text(), base);
  }

  bool takes(std::string_view word) {
    if (at_end() || rest_.substr(0, rest_.find_first_of(kBlanks)) != word) return false;
    take(word.size());
    return true;
  }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) throw std::invalid_argument("a quotation mark is not closed");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename Number>
  static Number convert(std::string_view word, int base) {
    Number value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base);
    if (error == std::errc() && end == word.data() + word.size()) return value;
    throw std::invalid_argument(fmt::format("expected a {} number in range, not '{}'",
                                            base == 16 ? "hexadecimal" : "whole", printable(word.substr(0, 40))));
  }

  std::string_view rest_;
};

void read_heading(Words& words) {
  if (!words.takes(kMagic)) throw std::invalid_argument("this is not a schedule, which starts with 'heddle-schedule'");
  if (const auto version = words.number<unsigned>(); version == 0 || version > kVersion) {
    throw std::invalid_argument(
        fmt::format("the schedule has version {}, and this Heddle reads up to {}", version, kVersion));
  }
}

void read_statement(Words& words, Schedule& schedule) {
  const std::string word = words.text();
  const auto* preparation = std::ranges::find(kPreparationWords, word);
  if (word == "run") {
    Turn& turn = schedule.turns.emplace_back(Turn{words.number<uint32_t>(), words.number<uint64_t>()});
    if (words.takes("check")) turn.check = words.number<uint32_t>(16);
    turn.is_preempted = words.takes("preempted");
  } else if (word == "wake") {
    schedule.wakes.push_back({words.number<uint32_t>(), words.number<uint32_t>(), words.number<uint32_t>()});
  } else if (word == "spurious") {
    schedule.spurious_wakes.push_back({words.number<uint32_t>(), words.number<uint32_t>()});
  } else if (preparation != kPreparationWords.end()) {
    const auto kind = static_cast<Preparation::Kind>(preparation - kPreparationWords.begin());
    const bool links = kind == Preparation::Kind::Link;
    schedule.preparations.push_back(
        {kind, words.text(), links ? words.number<uint32_t>() : 0, links ? words.number<uint32_t>() : 0});
  } else if (word == "command") {
    while (!words.at_end()) schedule.arguments.push_back(words.text());
  } else if (word == "directory") {
    schedule.directory = words.text();
  } else if (word == "junit") {
    schedule.junit = words.text();
  } else if (word == "jdk") {
    schedule.jdk = words.text();
  } else if (word == "classes") {
    schedule.classes_digest = words.number<uint64_t>(16);
  } else if (word == "seed") {
    schedule.seed = words.number<uint64_t>();
    schedule.reseeds = words.takes("library");
  } else if (word == "limit") {
    schedule.step_limit = words.number<uint64_t>();
  } else if (word == "failure") {
    schedule.failure = words.text();
  } else {
    throw std::invalid_argument(fmt::format("unknown statement '{}'", printable(word.substr(0, 40))));
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    result += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, character);
  }
  return result;
}

std::string to_text(const Schedule& schedule) {
  std::string text = fmt::format("{} {}\ncommand", kMagic, kVersion);
  for (const std::string& argument : schedule.arguments) text += ' ' + quoted(argument);
  text += '\n';
  const auto add = [&](std::string_view word, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} {}\n", word, quoted(value));
  };
  add("junit", schedule.junit);
  add("directory", schedule.directory);
  add("jdk", schedule.jdk);
  if (schedule.classes_digest) text += fmt::format("classes {:016x}\n", *schedule.classes_digest);
  text += fmt::format("seed {}{}\n", schedule.seed, schedule.reseeds ? " library" : "");
  if (schedule.step_limit != UINT64_MAX) text += fmt::format("limit {}\n", schedule.step_limit);
  add("failure", schedule.failure);
  for (const Turn& turn : schedule.turns) {
    text +=
        fmt::format("run {} {}{}{}\n", turn.thread, turn.until,
                    turn.check ? fmt::format(" check {:08x}", *turn.check) : "", turn.is_preempted ? " preempted" : "");
  }
  for (const Wake& wake : schedule.wakes) text += fmt::format("wake {} {} {}\n", wake.thread, wake.ordinal, wake.woken);
  for (const SpuriousWake& wake : schedule.spurious_wakes)
    text += fmt::format("spurious {} {}\n", wake.thread, wake.ordinal);
  for (const Preparation& each : schedule.preparations) {
    text += fmt::format("{} {}{}\n", kPreparationWords[static_cast<size_t>(each.kind)], quoted(each.name),
                        each.kind == Preparation::Kind::Link ? fmt::format(" {} {}", each.method, each.bci) : "");
  }
  return text + "end\n";
}

Schedule parse_schedule(std::string_view text, std::string_view name) {
  enum class Part { Heading, Body, End } part = Part::Heading;
  Schedule schedule;
  size_t line = 0;
  try {
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      ++line;
      end = std::min(text.find('\n', start), text.size());
      Words words(text.substr(start, end - start));
      if (words.at_end()) continue;
      if (part == Part::End) throw std::invalid_argument("there is more after 'end'");
      if (std::exchange(part, Part::Body) == Part::Heading) {
        read_heading(words);
      } else if (words.takes("end")) {
        part = Part::End;
      } else {
        read_statement(words, schedule);
      }
      if (!words.at_end()) throw std::invalid_argument("there is more on the line than the statement takes");
    }
    if (part == Part::Heading) throw std::invalid_argument("the file is empty");
    if (part == Part::Body) throw std::invalid_argument("the schedule is cut short: it has no 'end'");
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}:{}: {}", name, std::max<size_t>(line, 1), error.what()));
  }
  return schedule;
}

}  // namespace heddle::runtime
