#include "runtime/seeded/prelude.hpp"

#include <algorithm>

#include "runtime/classes/watcher.hpp"

namespace heddle::runtime {
namespace {

/// The starts of the names of natives, and of their classes, that only compute, look at files or print. No stream is
/// open but the standard ones and the class path's, since opening one is not among them.
constexpr std::pair<std::string_view, std::string_view> kHarmless[] = {
    {"", "initIDs"},
    {"java/io/FileOutputStream", "write"},
    {"java/io/RandomAccessFile", "read"},
    {"java/io/RandomAccessFile", "seek"},
    {"java/io/UnixFileSystem", "canonicalize"},
    {"java/io/UnixFileSystem", "check"},
    {"java/io/UnixFileSystem", "get"},
    {"java/lang/Class", ""},
    {"java/lang/ProcessEnvironment", ""},
    {"java/util/TimeZone", ""},
    {"java/util/zip/", ""},
    {"jdk/internal/jimage/", ""},
    {"sun/nio/fs/UnixNativeDispatcher", "access"},
    {"sun/nio/fs/UnixNativeDispatcher", "lstat"},
    {"sun/nio/fs/UnixNativeDispatcher", "realpath"},
    {"sun/nio/fs/UnixNativeDispatcher", "stat"},
};

bool is_harmless(const Method& native) {
  return is_library(*native.holder) && std::ranges::any_of(kHarmless, [&](const auto& harmless) {
           return native.holder->name.starts_with(harmless.first) && native.name.starts_with(harmless.second);
         });
}

/// A random seed should differ from one schedule to the next. The library's other readings are for its counters.
bool may_take_seed(const Thread& thread) {
  Activation caller = thread.frames();
  if (!++caller) return false;
  const Class& holder = *caller.method().holder;
  return !is_library(holder) || holder.name.ends_with("Random");
}

}  // namespace

bool ends_prelude(const Thread& thread, const WatchedSite& site) {
  switch (site.action) {
    case WatchedSite::Action::Park:
    case WatchedSite::Action::Signal: return true;
    case WatchedSite::Action::Outside: return !is_harmless(thread.frame->method());
    case WatchedSite::Action::Clock: return thread.frame->method().name != "nanoTime" || may_take_seed(thread);
    default: return false;
  }
}

}  // namespace heddle::runtime
