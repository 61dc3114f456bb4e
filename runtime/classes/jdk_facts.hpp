#pragma once

// Every way in which the supported JDKs differ, as far as the VM must know. Code asks for a fact by name and never
// compares release numbers. A native whose name or argument slots differ needs no fact: list each form, and the one
// that matches no method is unused.

#include <array>

namespace heddle::runtime {

/// The feature releases whose class library Heddle can boot.
inline constexpr std::array kSupportedJdks{17, 21, 25};

struct JdkFacts {
  /// The feature release, or 0 until there is a VM.
  int version = 0;

  /// A Thread keeps its group, priority, daemon flag and status in a holder, and a group does not list its threads.
  bool has_thread_holder = version >= 21;
  /// Some threads are virtual. So `sleep`, `yield`, `wait`, `sync` and `NativeThread`'s methods are Java ones with
  /// natives behind them, `getState` is overridable, and default thread names come from `genThreadName`.
  bool has_virtual_threads = version >= 21;
  /// `Thread.stop`, `suspend` and `resume` do more than throw.
  bool can_stop_threads = version < 21;
  /// `linkCallSite` and `linkDynamicConstant` are given the constant's index.
  bool linkers_take_pool_index = version < 21;
  /// `NativeLibraries.load` is told whether the library is a JNI one.
  bool library_load_takes_kind = version < 21;
  /// The constructor behind `NewDirectByteBuffer` takes its capacity as a long.
  bool has_long_buffer_capacity = version >= 21;
  /// "wrong name" in a NoClassDefFoundError follows the name that was asked for, rather than the one in the file.
  bool wrong_name_starts_with_expected = version >= 21;
  /// A NoSuchFieldError gives the class and the type, rather than the name alone.
  bool describes_missing_fields = version >= 21;
  /// `System.initPhase1` starts the threads that handle references, rather than their classes' initialisers.
  bool first_phase_starts_threads = version >= 21;
  /// The static field of File that holds the file system.
  const char* file_system_field = version >= 21 ? "FS" : "fs";

  bool has_security_manager = version < 25;
  /// A Class has fields for its modifiers and for being primitive, and reads them in place of calling natives.
  bool has_modifiers_in_mirror = version >= 25;
  /// A stack walk fills ClassFrameInfos with a ResolvedMethodName, rather than bare classes or holders of a MemberName,
  /// and gives the size of its buffer rather than of its batch.
  bool has_class_frames = version >= 25;
  /// `ClassLoader.findNative` is also given the class and the method's name.
  bool find_native_takes_method = version >= 25;
  const char* source_launcher = version >= 25 ? "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
                                              : "jdk.compiler/com.sun.tools.javac.launcher.Main";
};

namespace detail {
inline constinit JdkFacts chosen_jdk;
}

/// The facts of the JDK that this process runs.
inline const JdkFacts& jdk() { return detail::chosen_jdk; }

/// Called once, before anything is loaded.
inline void choose_jdk(int version) { detail::chosen_jdk = {.version = version}; }

}  // namespace heddle::runtime
