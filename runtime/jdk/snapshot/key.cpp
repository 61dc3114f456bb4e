#include "runtime/jdk/snapshot/key.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <clocale>

#include "gc/low_memory.hpp"
#include "runtime/classes/boot_sources.hpp"
#include "runtime/classes/metadata.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/snapshot/state.hpp"

namespace heddle::runtime::snapshot {
namespace {

/// The shared state is made with no collection.
constexpr size_t kSmallestHeap = 32 * gc::kMiB;

/// The library may read any property with such a name while it boots, and keep what it has read.
constexpr std::string_view kLibraryPrefixes[] = {"file.",        "java.", "jdk.",  "line.", "native.",
                                                 "org.openjdk.", "os.",   "path.", "sun.",  "user."};
/// Of those, it does not read these until later, or `adapt_library` makes it read them again.
constexpr std::string_view kOwnPrefixes[] = {"java.awt.",
                                             "java.class.path",
                                             "java.io.tmpdir",
                                             "java.library.path",
                                             "java.net.",
                                             "java.util.logging.",
                                             "java.util.concurrent.",
                                             "java.security.manager",
                                             "java.security.egd",
                                             "java.security.policy",
                                             "java.system.class.loader",
                                             "jdk.virtualThreadScheduler.",
                                             "sun.java.command",
                                             "sun.java.launcher",
                                             "sun.nio.MaxDirectMemorySize",
                                             "sun.stderr.",
                                             "sun.stdout.",
                                             "user.dir",
                                             "user.home",
                                             "user.name",
                                             "user.timezone"};
/// These take few values, so each gets a snapshot.
constexpr std::string_view kKeyedNames[] = {"file.encoding", "user.country", "user.language", "user.variant"};

/// What the platform would otherwise supply.
constexpr std::pair<std::string_view, std::string_view> kStandIns[] = {{"java.class.path", "/"},
                                                                       {"java.library.path", ""},
                                                                       {"java.io.tmpdir", "/"},
                                                                       {"user.dir", "/"},
                                                                       {"user.home", "/"},
                                                                       {"user.name", "?"},
                                                                       {"sun.stdout.encoding", "UTF-8"},
                                                                       {"sun.stderr.encoding", "UTF-8"},
                                                                       {"stdin.encoding", "UTF-8"},
                                                                       {"stdout.encoding", "UTF-8"},
                                                                       {"stderr.encoding", "UTF-8"}};

bool starts_with_any(std::string_view name, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_keyed(const Properties::value_type& property) {
  // The source launcher's, and the one option for modules that can neither fail nor warn.
  return property == Properties::value_type("jdk.module.addmods.0", "ALL-DEFAULT") ||
         std::ranges::count(kKeyedNames, property.first) != 0;
}

/// The linker's digest of the VM's library.
std::span<const uint8_t> build_id() {
  const auto* start = reinterpret_cast<const uint8_t*>(library_address());
  const auto& elf = *reinterpret_cast<const Elf64_Ehdr*>(start);
  for (const Elf64_Phdr& segment : std::span(reinterpret_cast<const Elf64_Phdr*>(start + elf.e_phoff), elf.e_phnum)) {
    for (size_t at = segment.p_vaddr; segment.p_type == PT_NOTE && at < segment.p_vaddr + segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(start + at);
      at = gc::align_up(at + sizeof(note) + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID) return {start + at, note.n_descsz};
      at = gc::align_up(at + note.n_descsz, segment.p_align);
    }
  }
  return {};
}

std::string identity_of(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{}, {} bytes, changed {}.{:09}", path, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

std::string obstacle(const Options& options) {
  if (options.seed) return "a seed";
  if (options.log_class_loading) return "-verbose:class";
  if (options.log_topics.contains(threading::Topic::Bytecode)) return "--log bytecode";
  if (options.verify_boot_classes) return "-Xverify:all";
  if (!options.boot_class_path_append.empty()) return "-Xbootclasspath/a";
  if (options.gc.max_heap < kSmallestHeap) return "a heap under " + gc::format_size(kSmallestHeap);
  // One of those might not have room for all the objects at once.
  if (std::ranges::count(gc::collectors(), &gc::find_collector(options.gc.collector)) == 0)
    return "a plug-in collector";
  for (const Properties::value_type& property : options.properties) {
    if (starts_with_any(property.first, kLibraryPrefixes) && !starts_with_any(property.first, kOwnPrefixes) &&
        !is_keyed(property)) {
      return "the property " + property.first;
    }
  }
  return {};
}

std::string key_of(const Options& options) {
  // The library sets it the same way.
  const char* locale = std::setlocale(LC_ALL, "");
  std::string key = fmt::format(
      "build {:02x}\n{}\naddresses {} {}\nlocale {}\nprocessors {}\nprofiles {}\npreview {}\nverify {}\nassert {}\n",
      fmt::join(build_id(), ""), identity_of(options.jdk_home + "/lib/modules"), module_image_address(),
      fmt::ptr(class_metadata().data()), locale != nullptr ? locale : "C", options.threading.workers, vm.compiles,
      options.enable_preview, options.verify_user_classes, options.system_assertions);
  for (const AssertionRule& rule : options.assertions) {
    if (starts_with_any(rule.scope, kLibraryPrefixes)) key += fmt::format("assert {} {}\n", rule.scope, rule.enabled);
  }
  for (const Properties::value_type& property : options.properties) {
    if (is_keyed(property)) key += fmt::format("{}={}\n", property.first, property.second);
  }
  return key;
}

Properties neutral_properties(const Options& options) {
  Options neutral = options;
  std::erase_if(neutral.properties, std::not_fn(is_keyed));
  neutral.properties.insert(neutral.properties.end(), std::begin(kStandIns), std::end(kStandIns));
  Properties properties = initial_properties(neutral);
  // The first holds a part of the environment.
  properties.erase(std::ranges::find(properties, "java.library.path", &Properties::value_type::first));
  return properties;
}

}  // namespace heddle::runtime::snapshot
