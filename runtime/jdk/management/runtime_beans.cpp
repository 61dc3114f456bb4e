// The runtime, class-loading, compilation and diagnostic beans, and the list of the optional features that the VM
// supports.

#include <unistd.h>

#include "runtime/classes/unit.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/execution/boxing.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/management/uptime.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jit/jit.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constinit KnownClass management_class{kManagement};
constinit KnownField<bool> monitor_usage_support{kManagement, "objectMonitorUsageSupport"};
constinit KnownField<bool> synchronizer_usage_support{kManagement, "synchronizerUsageSupport"};
constinit KnownField<bool> own_cpu_time_support{kManagement, "currentThreadCpuTimeSupport"};
constinit KnownField<bool> others_cpu_time_support{kManagement, "otherThreadCpuTimeSupport"};
constinit KnownField<bool> compile_time_support{kManagement, "compTimeMonitoringSupport"};
constinit KnownClass origin_class{"com/sun/management/VMOption$Origin"};
constinit KnownField<Object*> default_origin{"com/sun/management/VMOption$Origin", "DEFAULT"};
constinit KnownMethod flag_constructor{"com/sun/management/internal/Flag", "<init>"};
constinit KnownMethod current_time_ms{"java/lang/System", "currentTimeMillis"};
constinit KnownMethod current_runtime{"java/lang/Runtime", "getRuntime"};
constinit KnownMethod available_processors{"java/lang/Runtime", "availableProcessors"};
constinit KnownMethod runtime_arguments{"jdk/internal/misc/VM", "getRuntimeArguments"};

/// A seeded run must not see a real clock.
bool has_real_clocks(Handle /*management*/) { return watcher == nullptr; }

void init_supported_features(Thread& thread) {
  const Handle statics = management_class.get(thread).mirror();
  monitor_usage_support.set(statics, true);
  synchronizer_usage_support.set(statics, true);
  compile_time_support.set(statics, has_real_clocks(statics));
  own_cpu_time_support.set(statics, has_real_clocks(statics));
  others_cpu_time_support.set(statics, has_real_clocks(statics));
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

int64_t compile_time_ms(Handle /*management*/) {
  const threading::Distribution times = jit::statistics().compile_ns;
  return static_cast<int64_t>(times.mean() * static_cast<double>(times.count())) / threading::kMillisecond;
}

struct Flag {
  std::string name;
  Primitive value;
};

/// Those of HotSpot's flags from which libraries work out the sizes of objects and of the heap.
std::vector<Flag> flags() {
  return {{"UseCompressedOops", {BasicType::Boolean, 1}},
          {"UseCompressedClassPointers", {BasicType::Boolean, 1}},
          {"ObjectAlignmentInBytes", {BasicType::Long, gc::kObjectAlignment}},
          {"MaxHeapSize", {BasicType::Long, vm.heap->max_capacity()}}};
}

int32_t flag_count() { return static_cast<int32_t>(flags().size()); }

Array* flag_names(Thread& thread) {
  const std::vector<Flag> all = flags();
  return make_array(thread, string_class.get(thread), all.size(),
                    [&](size_t i) { return new_string(thread, all[i].name); });
}

Object* new_flag(Thread& thread, const Flag& flag) {
  const Local name(thread, new_string(thread, flag.name));
  const Local value(thread, box(thread, flag.value.type, flag.value.bits));
  const Local origin(thread, default_origin.get(origin_class.get(thread).mirror()));
  return flag_constructor.construct(thread, name, value, /*writeable=*/false, /*external=*/false, origin);
}

/// Fills `found` with the flags that have these names, or with all if `names` is null, and returns how many.
int32_t find_flags(Thread& thread, Handle names, Handle found, int32_t room) {
  const auto is_wanted = [&](const Flag& flag) {
    for (int32_t i = 0; names.get() != nullptr && i < names.array()->length; i++) {
      Object* name = element_at(names.array(), i);
      if (name != nullptr && to_modified_utf8(name) == flag.name) return true;
    }
    return names.get() == nullptr;
  };
  int32_t count = 0;
  for (const Flag& flag : flags()) {
    if (count < room && is_wanted(flag)) set_element(found, count++, new_flag(thread, flag));
  }
  return count;
}

}  // namespace

void add_runtime_bean_natives() {
  add_natives(kManagement, {
                               native<interface_version>("getVersion0"),
                               native<init_supported_features>("initOptionalSupportFields"),
                               leaf<is_off>("isThreadContentionMonitoringEnabled"),
                               leaf<has_real_clocks>("isThreadCpuTimeEnabled"),
                               leaf<is_off>("isThreadAllocatedMemoryEnabled"),
                               leaf<is_off>("getVerboseGC"),
                               leaf<logs_class_loading>("getVerboseClass"),
                               leaf<loaded_classes>("getTotalClassCount"),
                               leaf<unloaded_classes>("getUnloadedClassCount"),
                               leaf<process_id>("getProcessId"),
                               native<processor_count>("getAvailableProcessors"),
                               native<vm_arguments>("getVmArguments0"),
                               native<start_time>("getStartupTime"),
                               leaf<compile_time_ms>("getTotalCompileTime"),
                               leaf<uptime>("getUptime0"),
                           });
  add_natives("sun/management/ClassLoadingImpl", {native<set_verbose_class>("setVerboseClass")});
  add_natives("sun/management/MemoryImpl", {native<set_verbose_gc>("setVerboseGC")});
  add_natives("com/sun/management/internal/Flag", {
                                                      leaf<flag_count>("getInternalFlagCount"),
                                                      native<flag_names>("getAllFlagNames"),
                                                      native<find_flags>("getFlags"),
                                                  });
}

}  // namespace heddle::runtime
