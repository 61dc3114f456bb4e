#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gc/config.hpp"
#include "runtime/jit/config.hpp"
#include "threading/config.hpp"
#include "threading/log.hpp"

namespace heddle::runtime {

class Director;
class Thread;

/// One `-ea` or `-da` option.
struct AssertionRule {
  std::string scope;  ///< A class name, a package name followed by "...", or empty for every user class.
  bool enabled = false;
};

/// Everything that shapes a VM, already validated.
struct Options {
  std::string jdk_home;
  int jdk_version = 0;  ///< The feature release, one of `kSupportedJdks`.
  threading::Config threading;
  gc::Config gc;
  jit::Config jit;
  /// Makes the run deterministic. It needs one worker, no slices and `gc::Config::clears_on_request`.
  std::optional<uint64_t> seed;
  /// Takes charge of a seeded run. If it is null, the schedule is drawn from the seed.
  Director* director = nullptr;
  threading::TopicSet log_topics;
  /// System properties in command-line order, `java.class.path` and the `jdk.module.*` forms of the module options
  /// among them. A later one wins.
  std::vector<std::pair<std::string, std::string>> properties;
  std::string boot_class_path_append;
  std::vector<AssertionRule> assertions;
  bool system_assertions = false;
  bool verify_user_classes = true;
  bool verify_boot_classes = false;
  bool log_class_loading = false;
  bool enable_preview = false;
  /// Whether a start-up snapshot may be read and written.
  bool uses_snapshot = true;
  bool helpful_null_pointer_messages = true;
  bool ignore_explicit_gc = false;
  bool exit_on_out_of_memory = false;
  std::vector<std::string> native_libraries;  ///< Loaded before `main`.
  std::vector<std::string> vm_arguments;      ///< As typed, for `RuntimeMXBean.getInputArguments`.
};

/// What the launcher is asked to print. All but the settings take the place of running the program.
struct Queries {
  std::string show_settings;  ///< The option as typed.
  std::string describe_module;
  bool list_modules = false;
  /// The library checks the modules while it boots.
  bool validate_modules = false;

  bool replace_program() const { return list_modules || validate_modules || !describe_module.empty(); }
};

/// What to run.
struct Program {
  enum class Kind { Class, Jar, Module, Source, None };
  Kind kind = Kind::Class;
  std::string name;  ///< The class, the jar's path, `module[/class]` or the source file's path.
  std::vector<std::string> arguments;
  /// Class files for the system loader to define first, in this order.
  std::vector<std::vector<uint8_t>> classes = {};
  Queries queries = {};
  bool dry_run = false;  ///< Loads the main class, and stops there.
  /// If set, runs on the main thread in place of `main`.
  std::function<void(Thread&)> driver = {};
};

}  // namespace heddle::runtime
