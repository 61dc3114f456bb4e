// The runtime, class-loading and diagnostic beans, and the list of the optional features that the VM supports.

#include <unistd.h>

#include "runtime/classes/unit.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/management/uptime.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constinit KnownClass management_class{kManagement};
constinit KnownField<bool> monitor_usage_support{kManagement, "objectMonitorUsageSupport"};
constinit KnownField<bool> synchronizer_usage_support{kManagement, "synchronizerUsageSupport"};
constinit KnownMethod current_time_ms{"java/lang/System", "currentTimeMillis"};
constinit KnownMethod current_runtime{"java/lang/Runtime", "getRuntime"};
constinit KnownMethod available_processors{"java/lang/Runtime", "availableProcessors"};
constinit KnownMethod runtime_arguments{"jdk/internal/misc/VM", "getRuntimeArguments"};

/// Timing a thread or counting what it allocates would cost every switch, so those features stay unsupported.
void init_supported_features(Thread& thread) {
  const Handle statics = management_class.get(thread).mirror();
  monitor_usage_support.set(statics, true);
  synchronizer_usage_support.set(statics, true);
}

bool is_off(Handle /*management*/) { return false; }

Object* interface_version(Thread& thread) { return new_string(thread, "3.0"); }
int32_t process_id(Handle /*management*/) { return getpid(); }
int64_t uptime(Handle /*management*/) { return uptime_ms(); }
Array* vm_arguments(Thread& thread, Handle /*management*/) { return runtime_arguments.call<Array*>(thread); }

int64_t start_time(Thread& thread, Handle /*management*/) {
  const auto now = current_time_ms.call<int64_t>(thread);
  static const int64_t start = now - uptime_ms();
  return start;
}

int32_t processor_count(Thread& thread, Handle /*management*/) {
  return available_processors.call<int32_t>(thread, Local(thread, current_runtime.call<Object*>(thread)));
}

int64_t loaded_classes(Handle /*management*/) { return static_cast<int64_t>(class_counts().loaded); }
int64_t unloaded_classes(Handle /*management*/) { return static_cast<int64_t>(class_counts().unloaded); }
bool logs_class_loading(Handle /*management*/) { return vm_options().log_class_loading; }

void keep_logging(Thread& thread, bool current, bool wanted) {
  if (wanted != current) {
    throw_new(thread, "java/lang/UnsupportedOperationException", "Heddle cannot change what it logs while it runs");
  }
}

void set_verbose_class(Thread& thread, bool wanted) { keep_logging(thread, vm_options().log_class_loading, wanted); }
void set_verbose_gc(Thread& thread, Handle /*bean*/, bool wanted) { keep_logging(thread, false, wanted); }

// Heddle has none of HotSpot's flags, so the library reports each as one that does not exist.
int32_t flag_count() { return 0; }
Array* flag_names(Thread& thread) { return new_array_of(thread, string_class.get(thread), 0); }
int32_t find_flags(Handle /*names*/, Handle /*flags*/, int32_t /*count*/) { return 0; }

}  // namespace

void add_runtime_bean_natives() {
  add_natives(kManagement, {
                               native<interface_version>("getVersion0"),
                               native<init_supported_features>("initOptionalSupportFields"),
                               leaf<is_off>("isThreadContentionMonitoringEnabled"),
                               leaf<is_off>("isThreadCpuTimeEnabled"),
                               leaf<is_off>("isThreadAllocatedMemoryEnabled"),
                               leaf<is_off>("getVerboseGC"),
                               leaf<logs_class_loading>("getVerboseClass"),
                               leaf<loaded_classes>("getTotalClassCount"),
                               leaf<unloaded_classes>("getUnloadedClassCount"),
                               leaf<process_id>("getProcessId"),
                               native<processor_count>("getAvailableProcessors"),
                               native<vm_arguments>("getVmArguments0"),
                               native<start_time>("getStartupTime"),
                               leaf<uptime>("getUptime0"),
                           });
  add_natives("sun/management/ClassLoadingImpl", {native<set_verbose_class>("setVerboseClass")});
  add_natives("sun/management/MemoryImpl", {native<set_verbose_gc>("setVerboseGC")});
  add_natives("com/sun/management/internal/Flag", {
                                                      leaf<flag_count>("getInternalFlagCount"),
                                                      native<flag_names>("getAllFlagNames"),
                                                      leaf<find_flags>("getFlags"),
                                                  });
}

}  // namespace heddle::runtime
