#include "runtime/jdk/properties.hpp"

#include <cstdlib>

namespace heddle::runtime {
namespace {

Properties& offered = *new Properties;

}  // namespace

Properties initial_properties(const Options& options) {
  std::string library_path = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
  if (const char* user_path = std::getenv("LD_LIBRARY_PATH")) library_path = user_path + (":" + library_path);
  const bool compiles = options.jit.mode != jit::Mode::Off || options.seed;
  Properties properties{
      {"java.home", options.jdk_home},
      {"java.class.path", ""},
      {"java.library.path", library_path},
      {"sun.boot.library.path", options.jdk_home + "/lib"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", std::to_string(options.jdk_version)},
      // Libraries read the word size, and the folder of libjvm.so, from the end of the name.
      {"java.vm.name", "Heddle 64-Bit Server VM"},
      {"java.vm.vendor", "The Heddle authors"},
      {"java.vm.version", HEDDLE_VERSION},
      {"java.vm.info", compiles ? "mixed mode" : "interpreted mode"},
      {"jdk.debug", "release"},
      {"sun.nio.MaxDirectMemorySize", "-1"},
  };
  // Without this the library has no CompilationMXBean.
  if (compiles) properties.emplace_back("sun.management.compiler", "Heddle JIT");
  if (!options.boot_class_path_append.empty()) {
    properties.emplace_back("jdk.boot.class.path.append", options.boot_class_path_append);
  }
  properties.insert(properties.end(), options.properties.begin(), options.properties.end());
  return properties;
}

void offer_properties(Properties properties) { offered = std::move(properties); }

const Properties& offered_properties() { return offered; }

}  // namespace heddle::runtime
