#include "src/options/hotspot_flags.hpp"

#include <algorithm>

#include "src/options/words.hpp"

namespace heddle::cli {
namespace {

/// Each is the start of a flag, with the sign that departs from HotSpot's default.
constexpr std::string_view kBehaviourFlags =
    "+CrashOnOutOfMemoryError OnOutOfMemoryError= OnError= "
    "-StackTraceInThrowable MaxJavaStackTraceDepth= +ReduceSignalUsage +ManagementServer StartFlightRecording "
    "ArchiveClassesAtExit= Flags= VMOptionsFile= +WhiteBoxAPI";

/// HotSpot has over a thousand flags and they change with each release, so they are known by a part of their names.
constexpr std::string_view kTuningTopics =
    "GC G1 CMS Shenandoah Parallel Adaptive Heap RAM Metaspace Perm Survivor Tenur NewRatio NewSize OldSize Generation "
    "LAB NUMA Page PreTouch Prefetch Compressed Compact Alignment SoftRef Uncommit ZCollection ZAllocation Scavenge "
    "ClassUnloading StringDedup StringTable Compil Tier Inlin Intrinsic CodeCache Loop Escape Eliminate Optimize "
    "Aggressive Vector SuperWord Profile OnStackReplace FastThrow FramePointer CardMark Opto Trap Trivial NodeLimit "
    "JVMCI Locking Contended Safepoint ThreadPriorit ThreadStackSize ServerClassMachine Container Shared Perf Attach "
    "AgentLoading FlightRecorder NativeMemory CheckJNI FDLimit Print Log Trace Verify Debug Display Unlock Error "
    "Coredump Use MarkS Sweep Pretenure ClassList Rewrite Recompil ZFragmentation ZProactive ZGenerational";

}  // namespace

FlagKind classify_hotspot_flag(std::string_view flag) {
  const std::string_view name = flag.substr(0, flag.find('='));
  const auto starts_flag = [&](std::string_view start) { return flag.starts_with(start); };
  const auto in_name = [&](std::string_view topic) { return name.find(topic) != std::string_view::npos; };
  if (std::ranges::any_of(split_words(kBehaviourFlags), starts_flag)) return FlagKind::Behaviour;
  const bool well_formed = flag.starts_with('+') || flag.starts_with('-') || name != flag;
  return well_formed && std::ranges::any_of(split_words(kTuningTopics), in_name) ? FlagKind::Tuning : FlagKind::Unknown;
}

}  // namespace heddle::cli
