#include "src/options/table.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <sstream>

#include "runtime/classes/sources/class_path.hpp"
#include "src/errors.hpp"
#include "src/options/hotspot_flags.hpp"
#include "src/options/words.hpp"
#include "threading/policies/catalog.hpp"

namespace heddle::cli {
namespace {

using Kind = runtime::Program::Kind;

constexpr size_t kMostWorkers = 1024;
constexpr int64_t kShortestSafepointPeriodNs = 100'000;
constexpr size_t kFewestTraceEvents = 1000;
constexpr size_t kMostTraceEvents = 10'000'000;
constexpr size_t kSmallestStack = size_t{136} << 10;
constexpr size_t kLargestStack = size_t{1} << 30;

/// What follows "jdk.module." in the properties that only the module options may set.
constexpr std::string_view kReservedModuleProperties =
    "path upgrade.path limitmods addmods addreads addexports addopens patch enable.native.access";

size_t number_in(const Use& use, size_t least, size_t most) {
  const std::optional<uint64_t> number = whole_number(use.value);
  if (!number || *number < least || *number > most) {
    fail("{}: expected a whole number from {} to {}", use.text, least, most);
  }
  return *number;
}

size_t size_in(const Use& use) {
  try {
    return gc::parse_size(use.value);
  } catch (const std::invalid_argument& error) {
    fail("{}: {}", use.text, error.what());
  }
}

void ignore(Settings& s, const Use& use) { s.ignored.emplace_back(use.text); }
void refuse(Settings& /*settings*/, const Use& use) { fail("{} is not supported", use.text); }

void choose_program_kind(Settings& s, const Use& use, Kind kind) {
  if (s.program_kind.value_or(kind) != kind) fail("{}: only one of -jar, --module and --source may be given", use.name);
  s.program_kind = kind;
}

void answer(Settings& s, const Use& use, Settings::Action action) {
  s.action = action;
  s.answer_on_stdout = use.name.starts_with("--");
}

void define_property(Settings& s, const Use& use) {
  const size_t equals = use.value.find('=');
  const std::string_view name = use.value.substr(0, equals);
  if (name.starts_with("jdk.module.")) {
    for (const std::string_view reserved : split_words(kReservedModuleProperties)) {
      if (fmt::format("{}.", name).starts_with(fmt::format("jdk.module.{}.", reserved))) return ignore(s, use);
    }
  }
  const std::string_view value = equals == std::string_view::npos ? "" : use.value.substr(equals + 1);
  if ((name == "java.ext.dirs" || name == "java.endorsed.dirs") && !value.empty() && value != R"("")") {
    fail("{} is not supported since Java 9; use the class path or --upgrade-module-path", use.text);
  }
  if (!name.empty()) s.set_property(name, value);
}

void set_stack_size(Settings& s, const Use& use, size_t bytes) {
  if (bytes == 0) bytes = threading::Config{}.stack_size;
  if (bytes < kSmallestStack || bytes > kLargestStack) {
    fail("{}: a stack must be from {} to {}", use.text, gc::format_size(kSmallestStack),
         gc::format_size(kLargestStack));
  }
  s.vm.threading.stack_size = bytes;
}

void set_heap_percentage(Settings& s, const Use& use) {
  double percentage = 0;
  const auto [end, error] = std::from_chars(use.value.begin(), use.value.end(), percentage);
  const bool is_valid = error == std::errc() && end == use.value.end() && percentage > 0 && percentage <= 100;
  if (!is_valid) fail("{}: expected a number above 0 and at most 100", use.text);
  s.heap_percentage = percentage;
}

void set_verification(Settings& s, const Use& use) {
  std::string_view mode = use.value;
  if (mode.empty()) mode = use.name == "-noverify" ? "none" : "all";
  if (mode != "none" && mode != "remote" && mode != "all") fail("{}: choose from none, remote and all", use.text);
  s.vm.verify_user_classes = mode != "none";
  s.vm.verify_boot_classes = mode == "all";
}

void set_verbosity(Settings& s, const Use& use) {
  if (use.value.empty() || use.value == "class") {
    s.vm.log_class_loading = true;
  } else if (use.value == "gc") {
    s.vm.log_topics.add(threading::Topic::Gc);
  } else if (use.value == "jni" || use.value == "module") {
    ignore(s, use);
  } else {
    fail("{}: choose from class, gc, jni and module", use.text);
  }
}

void add_log_topics(Settings& s, const Use& use) {
  threading::Choices<threading::Topic> topics;
  for (const threading::TopicInfo& info : threading::kTopics) topics.emplace_back(info.name, info.topic);
  std::istringstream names{std::string(use.value) + ','};
  for (std::string name; std::getline(names, name, ',');) s.vm.log_topics.add(threading::choose(name, "topic", topics));
}

void add_logged_methods(Settings& s, const Use& use) {
  s.vm.log_topics.add(threading::Topic::Bytecode);
  std::istringstream names{std::string(use.value)};
  for (std::string name; std::getline(names, name, ',');) s.logged_methods.push_back(name);
}

void set_safepoint_period(Settings& s, const Use& use) {
  try {
    s.vm.threading.safepoint_every_ns = gc::parse_duration(use.value);
  } catch (const std::invalid_argument& error) {
    fail("{}: {}", use.text, error.what());
  }
  if (s.vm.threading.safepoint_every_ns < kShortestSafepointPeriodNs)
    fail("{}: the shortest period is 100us", use.text);
}

void set_polls(Settings& s, const Use& use) {
  try {
    runtime::jit::parse_polls(use.value, s.vm.jit);
  } catch (const std::invalid_argument& error) {
    fail("{}: {}", use.text, error.what());
  }
}

void append_boot_class_path(Settings& s, const Use& use) {
  if (!s.vm.boot_class_path_append.empty()) s.vm.boot_class_path_append += ':';
  s.vm.boot_class_path_append += use.value;
}

void patch_module(Settings& s, const Use& use) {
  if (use.value.find('=') == std::string_view::npos) fail("{}: expected MODULE=PATH", use.text);
  s.add_numbered_property("jdk.module.patch", use.value);
}

void other_hotspot_flag(Settings& s, const Use& use) {
  switch (classify_hotspot_flag(use.value)) {
    case FlagKind::Tuning: return ignore(s, use);
    case FlagKind::Behaviour: return refuse(s, use);
    case FlagKind::Unknown: s.unknown_flags.emplace_back(use.text);
  }
}

using enum Form;
using enum Owner;

// clang-format off
constexpr Option kOptions[] = {
  {Heddle, "--jdk", Separate, "DIR", "the class library (default: JAVA_HOME, then the java on PATH)",
   [](Settings& s, const Use& u) { s.vm.jdk_home = u.value; }},
  {Heddle, "--workers", Separate, "N", "OS threads that run Java threads (default: the usable CPUs)",
   [](Settings& s, const Use& u) { s.vm.threading.workers = number_in(u, 1, kMostWorkers); }},
  {Heddle, "--scheduler", Separate, "NAME[:KEY=VALUE,...]", "the scheduling policy, or a plug-in's path (see --list)",
   [](Settings& s, const Use& u) { threading::parse_scheduler(u.value, s.vm.threading); }},
  {Heddle, "--gc", Separate, "NAME[:KEY=VALUE,...]", "the collector, or a plug-in's path, and its parameters (see --list)",
   [](Settings& s, const Use& u) { gc::parse_collector(u.value, s.vm.gc); }},
  {Heddle, "--jit", Separate, "off|on|eager[:KEY=VALUE,...]", "compile hot code (the default), none, or all at once (see --list)",
   [](Settings& s, const Use& u) { runtime::jit::parse_jit(u.value, s.vm.jit); }},
  {Heddle, "--seed", Separate, "N", "a deterministic run: the schedule, time and randomness follow from N",
   [](Settings& s, const Use& u) { s.vm.seed = number_in(u, 0, UINT64_MAX); }},
  {Heddle, "--snapshot", Separate, "on|off", "start from a booted VM in the cache folder (the default), or boot one",
   [](Settings& s, const Use& u) {
     if (u.value != "on" && u.value != "off") fail("--snapshot takes on or off, not '{}'", u.value);
     s.vm.uses_snapshot = u.value == "on";
   }},
  {Heddle, "--polls", Separate, "loops|every=N|calls", "poll on every back-edge (the default), every Nth, or only at calls",
   set_polls},
  {Heddle, "--stats", Separate, "FILE", "write figures as JSON at exit; - prints a table on standard error",
   [](Settings& s, const Use& u) { s.stats_path = u.value; s.vm.threading.statistics = true; }},
  {Heddle, "--log", Separate, "TOPIC,...", "print a line on standard error for each event of these topics (see --list)",
   add_log_topics},
  {Heddle, "--log-methods", Separate, "NAME,...", "the methods or classes that --log bytecode prints", add_logged_methods},
  {Heddle, "--safepoint-every", Separate, "DURATION", "make an empty safepoint this often, such as 1ms",
   set_safepoint_period},
  {Heddle, "--trace", Separate, "FILE", "write a timeline at exit, for ui.perfetto.dev",
   [](Settings& s, const Use& u) { s.trace_path = u.value; }},
  {Heddle, "--trace-events", Separate, "N", "how many of the latest events the timeline keeps (default: 200000)",
   [](Settings& s, const Use& u) { s.trace_events = number_in(u, kFewestTraceEvents, kMostTraceEvents); }},
  {Heddle, "--natives", Separate, "LIBRARY", "load a JNI library before main; may be repeated",
   [](Settings& s, const Use& u) { s.vm.native_libraries.emplace_back(u.value); }},

  {Launcher, "-cp -classpath --class-path", Separate, "PATH", "folders, jars and DIR/* (default: CLASSPATH, then .)",
   [](Settings& s, const Use& u) { s.set_property("java.class.path", runtime::expand_wildcards(u.value)); }},
  {Launcher, "-jar", Flag, "", "run the Main-Class of a jar",
   [](Settings& s, const Use& u) { choose_program_kind(s, u, Kind::Jar); }},
  {Launcher, "-m --module", Separate, "MODULE[/CLASS]", "run a module's main class",
   [](Settings& s, const Use& u) {
     choose_program_kind(s, u, Kind::Module);
     s.set_property("jdk.module.main", u.value);
   }},
  {Launcher, "--source", Separate, "VERSION", "run a file of any name as source of that Java version",
   [](Settings& s, const Use& u) {
     choose_program_kind(s, u, Kind::Source);
     s.set_property("jdk.internal.javac.source", u.value);
   }},
  {Launcher, "-? -h -help -X --help-extra --help", Flag, "", "",
   [](Settings& s, const Use& u) { answer(s, u, Settings::Action::Help); }},
  {Launcher, "--list", Flag, "", "show the policies, their parameters and the log's topics",
   [](Settings& s, const Use& u) { answer(s, u, Settings::Action::List); }},
  {Launcher, "-version --version", Flag, "", "print the version",
   [](Settings& s, const Use& u) { answer(s, u, Settings::Action::Version); }},
  {Launcher, "-showversion --show-version", Flag, "", "print the version, then run",
   [](Settings& s, const Use& u) { answer(s, u, s.action); s.show_version = true; }},
  {Launcher, "-XshowSettings", Colon, "properties|vm|...", "print the settings, then run",
   [](Settings& s, const Use& u) { s.queries.show_settings = u.text; }},
  {Launcher, "--list-modules", Flag, "", "list the observable modules",
   [](Settings& s, const Use&) { s.queries.list_modules = true; }},
  {Launcher, "-d --describe-module", Separate, "MODULE", "describe a module",
   [](Settings& s, const Use& u) { s.queries.describe_module = u.value; }},
  {Launcher, "--validate-modules", Flag, "", "check the module path for conflicts",
   [](Settings& s, const Use&) { s.queries.validate_modules = true; s.set_property("jdk.module.validation", "true"); }},
  {Launcher, "--dry-run", Flag, "", "load the main class, but do not run it",
   [](Settings& s, const Use&) { s.dry_run = true; }},
  {Launcher, "-Xdiag", Flag, "", "", [](Settings& s, const Use&) { s.set_property("sun.java.launcher.diag", "true"); }},

  {Vm, "-D", Joined, "NAME=VALUE", "set a system property", define_property},
  {Vm, "-enableassertions -ea", Colon, "CLASS|PACKAGE...", "turn assertions on",
   [](Settings& s, const Use& u) { s.vm.assertions.push_back({std::string(u.value), true}); }},
  {Vm, "-disableassertions -da", Colon, "CLASS|PACKAGE...", "turn assertions off",
   [](Settings& s, const Use& u) { s.vm.assertions.push_back({std::string(u.value), false}); }},
  {Vm, "-enablesystemassertions -esa", Flag, "", "turn the JDK's own assertions on",
   [](Settings& s, const Use&) { s.vm.system_assertions = true; }},
  {Vm, "-disablesystemassertions -dsa", Flag, "", "turn the JDK's own assertions off",
   [](Settings& s, const Use&) { s.vm.system_assertions = false; }},
  {Vm, "-XX:MaxHeapSize= -Xmx", Joined, "SIZE", "the largest heap (default: a quarter of memory)",
   [](Settings& s, const Use& u) { s.max_heap = size_in(u); }},
  {Vm, "-XX:MaxRAMPercentage=", Joined, "PERCENT", "", set_heap_percentage},
  {Vm, "-XX:InitialHeapSize= -XX:MinHeapSize= -Xms", Joined, "SIZE", "the smallest heap",
   [](Settings& s, const Use& u) { s.vm.gc.initial_heap = size_in(u); }},
  {Vm, "-XX:NewSize= -XX:MaxNewSize= -Xmn", Joined, "SIZE", "the bytes allocated between collections",
   [](Settings& s, const Use& u) { s.vm.gc.nursery_size = size_in(u); }},
  {Vm, "-Xss", Joined, "SIZE", "each thread's stack (default: 1m)",
   [](Settings& s, const Use& u) { set_stack_size(s, u, size_in(u)); }},
  {Vm, "-XX:ThreadStackSize=", Joined, "KILOBYTES", "",
   [](Settings& s, const Use& u) { set_stack_size(s, u, std::min(size_in(u), kLargestStack) << 10); }},
  {Vm, "-XX:MaxDirectMemorySize=", Joined, "SIZE", "the limit on direct buffers",
   [](Settings& s, const Use& u) { s.set_property("sun.nio.MaxDirectMemorySize", std::to_string(size_in(u))); }},
  {Vm, "-XX:AutoBoxCacheMax=", Joined, "N", "",
   [](Settings& s, const Use& u) {
     s.set_property("java.lang.Integer.IntegerCache.high", std::to_string(number_in(u, 0, INT32_MAX)));
   }},
  {Vm, "-XX:ActiveProcessorCount=", Joined, "N", "",
   [](Settings& s, const Use& u) {
     s.vm.threading.workers = u.value == "-1" ? threading::available_cpus() : number_in(u, 1, kMostWorkers);
   }},
  {Vm, "-XX:+ShowCodeDetailsInExceptionMessages -XX:-ShowCodeDetailsInExceptionMessages", Flag, "", "",
   [](Settings& s, const Use& u) { s.vm.helpful_null_pointer_messages = u.name.starts_with("-XX:+"); }},
  {Vm, "-XX:+DisableExplicitGC -XX:-DisableExplicitGC", Flag, "", "",
   [](Settings& s, const Use& u) { s.vm.ignore_explicit_gc = u.name.starts_with("-XX:+"); }},
  {Vm, "-XX:+ExitOnOutOfMemoryError -XX:-ExitOnOutOfMemoryError", Flag, "", "",
   [](Settings& s, const Use& u) { s.vm.exit_on_out_of_memory = u.name.starts_with("-XX:+"); }},
  {Vm, "-XX:+IgnoreUnrecognizedVMOptions -XX:-IgnoreUnrecognizedVMOptions", Flag, "", "",
   [](Settings& s, const Use& u) { s.ignore_unknown_flags = u.name.starts_with("-XX:+"); }},
  {Vm, "-Xint", Flag, "", "the same as --jit off",
   [](Settings& s, const Use&) { s.vm.jit.mode = runtime::jit::Mode::Off; }},
  {Vm, "-Xbootclasspath/a:", Joined, "PATH", "append to the boot class path", append_boot_class_path},
  {Vm, "-Xverify", Colon, "none|remote|all", "which classes to verify (default: remote, all but the JDK's)",
   set_verification},
  {Vm, "-noverify", Flag, "", "the same as -Xverify:none", set_verification},
  {Vm, "-verbose", Colon, "class|gc", "print each class as it is loaded, or each collection", set_verbosity},
  {Vm, "--enable-preview", Flag, "", "allow classes that use preview features",
   [](Settings& s, const Use&) { s.vm.enable_preview = true; }},

  {Vm, "-p --module-path", Separate, "PATH", "where to find modules",
   [](Settings& s, const Use& u) { s.set_property("jdk.module.path", u.value); }},
  {Vm, "--upgrade-module-path", Separate, "PATH", "modules that replace the JDK's upgradeable ones",
   [](Settings& s, const Use& u) { s.set_property("jdk.module.upgrade.path", u.value); }},
  {Vm, "--add-modules", Separate, "MODULE,...", "more root modules",
   [](Settings& s, const Use& u) { s.add_numbered_property("jdk.module.addmods", u.value); }},
  {Vm, "--limit-modules", Separate, "MODULE,...", "hide all modules but these and what they need",
   [](Settings& s, const Use& u) { s.set_property("jdk.module.limitmods", u.value); }},
  {Vm, "--add-reads", Separate, "MODULE=TARGET,...", "let a module read others",
   [](Settings& s, const Use& u) { s.add_numbered_property("jdk.module.addreads", u.value); }},
  {Vm, "--add-exports", Separate, "MODULE/PACKAGE=TARGET,...", "export a package",
   [](Settings& s, const Use& u) { s.add_numbered_property("jdk.module.addexports", u.value); }},
  {Vm, "--add-opens", Separate, "MODULE/PACKAGE=TARGET,...", "open a package to reflection",
   [](Settings& s, const Use& u) { s.add_numbered_property("jdk.module.addopens", u.value); }},
  {Vm, "--patch-module", Separate, "MODULE=PATH", "override or add classes in a module", patch_module},
  {Vm, "--enable-native-access", Separate, "MODULE,...", "let modules call restricted methods",
   [](Settings& s, const Use& u) { s.add_numbered_property("jdk.module.enable.native.access", u.value); }},
  {Vm, "--illegal-native-access=", Joined, "MODE", "",
   [](Settings& s, const Use& u) { s.set_property("jdk.module.illegal.native.access", u.value); }},
  {Vm, "--sun-misc-unsafe-memory-access=", Joined, "MODE", "",
   [](Settings& s, const Use& u) { s.set_property("sun.misc.unsafe.memory.access", u.value); }},
  {Vm, "--show-module-resolution", Flag, "", "print how modules are resolved",
   [](Settings& s, const Use&) { s.set_property("jdk.module.showModuleResolution", "true"); }},

  {Vm, "-server -client -Xmixed -Xcomp -Xbatch -Xnoclassgc -Xshare -Xcheck -Xlog -Xloggc -Xdebug",
   Colon, "", "", ignore},
  {Vm, "--illegal-access= -XX:VMThreadStackSize=", Joined, "", "", ignore},
  {Vm, "-javaagent -agentlib -agentpath -Xrunjdwp -Xrs -Xfuture -Xbootclasspath -Xbootclasspath/p -splash",
   Colon, "", "", refuse},
  {Vm, "-XX:", Joined, "", "", other_hotspot_flag},
};
// clang-format on

}  // namespace

std::span<const Option> option_table() { return kOptions; }

}  // namespace heddle::cli
