// The entry points of JNI's invocation interface, which the `java` launcher and embedders call.

#include <dlfcn.h>
#include <jni.h>

#include <atomic>
#include <memory>
#include <optional>
#include <span>

#include "runtime/jdk/jni/java_vm.hpp"
#include "src/errors.hpp"
#include "src/jdk_home.hpp"
#include "src/options/vm_options.hpp"
#include "src/stats/stats_report.hpp"
#include "src/stats/usage_meter.hpp"

namespace heddle::cli {
namespace {

namespace jni = runtime::jni;

/// Set from the first attempt that gets past its options, since a process can have only one VM, once.
std::atomic<bool> creation_begun = false;

bool is_usable_version(jint version) { return version != JNI_VERSION_1_1 && jni::is_supported_version(version); }

void apply_option(const std::string& option, bool ignore_unrecognised, Settings& settings) {
  if (option == "vfprintf" || option == "exit" || option == "abort") {
    settings.ignored.push_back(fmt::format("the '{}' hook", option));
    return;
  }
  try {
    parse_vm_options({option}, settings);
  } catch (const std::runtime_error&) {
    if (!ignore_unrecognised || !(option.starts_with("-X") || option.starts_with('_'))) throw;
  }
}

void parse(const JavaVMInitArgs& arguments, Settings& settings) {
  parse_vm_options_in("JAVA_TOOL_OPTIONS", settings);
  for (const JavaVMOption& option : std::span(arguments.options, std::max(arguments.nOptions, 0))) {
    apply_option(option.optionString, arguments.ignoreUnrecognized != JNI_FALSE, settings);
  }
  parse_vm_options_in("_JAVA_OPTIONS", settings);
  finish_vm_options(settings);
  for (const std::string& notice : settings.notices) std::fprintf(stderr, "%s\n", notice.c_str());
}

/// A JDK's launcher does not say where that JDK is, but its own library is in the JDK's `lib`. Empty with no launcher.
std::string launcher_home() {
  Dl_info library{};
  void* launch = dlsym(RTLD_DEFAULT, "JLI_Launch");
  if (launch == nullptr || dladdr(launch, &library) == 0) return "";
  const std::string path = library.dli_fname;
  return path.substr(0, path.rfind('/')) + "/..";
}

/// What `--stats` needs until the VM ends.
struct Run {
  void report(const runtime::Statistics& statistics) {
    const std::string* command = settings.property("sun.java.command");
    runtime::Program program;
    if (command != nullptr) program.name = command->substr(0, command->find(' '));
    stats->write({settings.vm, program, statistics, meter.read()});
  }

  UsageMeter meter;
  Settings settings;
  std::optional<StatsReport> stats;
};

std::shared_ptr<Run> prepare(const JavaVMInitArgs& arguments) {
  auto run = std::make_shared<Run>();
  Settings& settings = run->settings;
  parse(arguments, settings);
  const Jdk jdk = find_jdk(settings.vm.jdk_home.empty() ? launcher_home() : settings.vm.jdk_home);
  settings.vm.jdk_home = jdk.home;
  settings.vm.jdk_version = jdk.version;
  if (settings.property("java.class.path") == nullptr) settings.set_property("java.class.path", "");
  run->stats.emplace(settings);
  return run;
}

jint create(JavaVM** vm, void** env, const JavaVMInitArgs& arguments) {
  if (!is_usable_version(arguments.version)) return JNI_EVERSION;
  if (creation_begun) return JNI_EEXIST;
  jint failure = JNI_EINVAL;
  try {
    const std::shared_ptr<Run> run = prepare(arguments);
    if (creation_begun.exchange(true) || jni::is_running()) return JNI_EEXIST;
    failure = JNI_ERR;
    *env = jni::create_java_vm(run->settings.vm,
                               [run](const runtime::Statistics& statistics) { run->report(statistics); });
  } catch (const std::exception& error) {
    print_error(error);
    return failure;
  }
  *vm = jni::java_vm();
  return JNI_OK;
}

}  // namespace
}  // namespace heddle::cli

jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* arguments) {
  return heddle::cli::create(vm, env, *static_cast<const JavaVMInitArgs*>(arguments));
}

jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  return heddle::cli::is_usable_version(static_cast<const JavaVMInitArgs*>(arguments)->version) ? JNI_OK : JNI_ERR;
}

jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = heddle::runtime::jni::is_running();
  if (exists && capacity > 0) *vms = heddle::runtime::jni::java_vm();
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}
