// System, Runtime and the library's other questions about the VM.

#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/program_clock.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/properties.hpp"
#include "threading/clock.hpp"

namespace heddle::runtime {
namespace {

/// Nanoseconds since `offset` seconds of the epoch, or -1 if they are more than 2^32 seconds apart.
int64_t nano_time_adjustment(int64_t offset) {
  const int64_t now = wall_clock_ns();
  const int64_t seconds = now / threading::kSecond;
  constexpr int64_t kRange = int64_t{1} << 32;
  return offset > seconds - kRange && offset < seconds + kRange ? now - offset * threading::kSecond : -1;
}

int32_t hash_or_zero(Thread& thread, Object* object) { return object != nullptr ? identity_hash(thread, object) : 0; }

/// Names and values in turn, then a null.
Array* vm_properties(Thread& thread) {
  const Properties& properties = offered_properties();
  return make_array(thread, string_class.get(thread), 2 * properties.size() + 2, [&](size_t i) -> Object* {
    if (i / 2 == properties.size()) return nullptr;
    return new_string_from_utf8(thread, i % 2 == 0 ? properties[i / 2].first : properties[i / 2].second);
  });
}

Array* runtime_arguments(Thread& thread) { return new_strings_from_utf8(thread, vm_options().vm_arguments); }

/// The library sizes its pools by this, so it is the parallelism that Java threads really have.
/// These ask only so as to spin before they park, which pays where parking takes microseconds. Here it takes less than
/// the spin, and the thread that they wait for is most often queued behind them.
bool spins_on_many_processors(const Class& type) {
  return type.name == "java/util/concurrent/Exchanger" || type.name == "java/util/concurrent/Phaser" ||
         type.name == "java/util/concurrent/LinkedTransferQueue$DualNode";
}

int32_t available_processors(Thread& thread, Object* /*runtime*/) {
  Activation caller = thread.frames();
  if (++caller && spins_on_many_processors(*caller.method().holder)) return 1;
  return static_cast<int32_t>(vm_options().threading.workers);
}

int64_t free_memory(Object* /*runtime*/) {
  return std::max<int64_t>(0, static_cast<int64_t>(vm.heap->capacity() - vm.heap->used()));
}

/// When the program last asked for a collection. RMI asks for another if that was too long ago.
std::atomic<int64_t> collected_ns = threading::now_ns();

void collect(Thread& thread, Object* /*runtime*/) {
  collected_ns = threading::now_ns();
  if (!vm_options().ignore_explicit_gc) vm.heap->collect(thread);
}

int64_t milliseconds_since_collection() { return (threading::now_ns() - collected_ns) / threading::kMillisecond; }

/// Fixes the order of `Set.of` and `Map.of`, so that it is the same with and without a snapshot. 0 would not.
constexpr int64_t kSaltSeed = 1;

constexpr auto kNo = [] { return false; };

}  // namespace

void add_system_natives() {
  add_natives("java/lang/System",
              {
                  nothing("registerNatives"),
                  native<copy_array>("arraycopy"),
                  leaf<hash_or_zero>("identityHashCode"),
                  leaf<program_time_ns>("nanoTime"),
                  leaf<[] { return wall_clock_ns() / threading::kMillisecond; }>("currentTimeMillis"),
              });
  add_natives("java/lang/Runtime",
              {
                  native<available_processors>("availableProcessors"),
                  leaf<free_memory>("freeMemory"),
                  leaf<[](Object* /*runtime*/) { return uint64_t{vm.heap->capacity()}; }>("totalMemory"),
                  leaf<[](Object* /*runtime*/) { return uint64_t{vm.heap->max_capacity()}; }>("maxMemory"),
                  native<collect>("gc"),
              });
  add_natives("java/lang/Shutdown", {nothing("beforeHalt"), native<[](int32_t status) { halt(status); }>("halt0")});
  add_natives("jdk/internal/util/SystemProps$Raw", {native<vm_properties>("vmProperties")});
  add_natives("jdk/internal/misc/VM", {
                                          nothing("initialize"),
                                          leaf<nano_time_adjustment>("getNanoTimeAdjustment"),
                                          native<runtime_arguments>("getRuntimeArguments"),
                                      });
  add_natives("java/util/concurrent/atomic/AtomicLong", {leaf<[] { return true; }>("VMSupportsCS8")});
  add_natives("jdk/internal/misc/PreviewFeatures",
              {leaf<[] { return loading_config().enable_preview; }>("isPreviewEnabled")});
  add_natives("sun/rmi/transport/GC", {leaf<milliseconds_since_collection>("maxObjectInspectionAge")});
  // The Vector API runs its own scalar code, and prefers its smallest vectors.
  add_natives("jdk/internal/vm/vector/VectorSupport",
              {
                  nothing("registerNatives"),
                  leaf<[](Object* /*element_type*/) { return -1; }>("getMaxLaneCount"),
                  native<[](Thread& thread) { return new_string(thread, ""); }>("getCPUFeatures"),
              });
  // There is no class-data archive.
  add_natives("jdk/internal/misc/CDS", {
                                           leaf<kNo>("isDumpingClassList0"),
                                           leaf<kNo>("isDumpingArchive0"),
                                           leaf<kNo>("isSharingEnabled0"),
                                           leaf<[] { return 0; }>("getCDSConfigStatus"),
                                           leaf<[] { return kSaltSeed; }>("getRandomSeedForDumping"),
                                           leaf<[](Object* /*type*/) {}>("initializeFromArchive"),
                                           leaf<[](Object* /*type*/) { return false; }>("needsClassInitBarrier0"),
                                       });
}

}  // namespace heddle::runtime
