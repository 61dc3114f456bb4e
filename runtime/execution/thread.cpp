#include "runtime/execution/thread.hpp"

#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"

namespace heddle::runtime {
namespace {

constexpr size_t kSiteDepth = 8;

constinit KnownField<Object*> thread_name{"java/lang/Thread", "name"};
constinit KnownField<bool> thread_interrupted{"java/lang/Thread", "interrupted"};

}  // namespace

void Thread::begin_frames() { frame = new (host_frames_base()) Frame{}; }

std::vector<Unit*>& Thread::inspected() {
  if (inspected_units == nullptr) inspected_units = std::make_unique<std::vector<Unit*>>();
  return *inspected_units;
}

std::string Thread::name() const {
  Object* string = object ? thread_name.get(object.get()) : nullptr;
  return string != nullptr ? to_utf8(string) : "(VM)";
}

bool Thread::interrupted() const { return object && thread_interrupted.get(object.get()); }

void Thread::run() {
  begin_frames();
  body_(*this);
}

void Thread::finished() { retire_thread(*this); }

std::byte* Thread::host_frames_end() const { return frame != nullptr ? frame->end() : host_frames_base(); }

threading::Site Thread::site() const {
  threading::Site site;
  site.thread = name();
  const std::vector<Location> stack = capture_stack(*this, kSiteDepth);
  for (const Location& location : stack) site.stack.push_back(describe(location));
  if (!stack.empty()) {
    const Location& top = stack.front();
    site.method = fmt::format("{}.{}", external_name(*top.method().holder), top.method().name);
    site.bci = static_cast<int>(top.bci);
    site.line = top.line();
  }
  return site;
}

}  // namespace heddle::runtime
