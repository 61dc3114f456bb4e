// StackWalker. The library asks for frames in batches, from inside a call that keeps them on the stack. Its `anchor`
// is the address of the first frame not yet handed out, so the VM keeps nothing of a walk.

#include <algorithm>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/method_handles.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

/// The bits of a walk's mode.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindsCaller = 0x4;
constexpr int64_t kShowsHidden = 0x20;
constexpr int64_t kLiveFrames = 0x100;

/// The bits of `ClassFrameInfo.flags` beyond the method's modifiers.
constexpr int32_t kCallerSensitiveFlag = 0x00100000;
constexpr int32_t kHiddenFlag = 0x00400000;

constexpr std::string_view kWalker = "java/lang/StackStreamFactory$AbstractStackWalker";
constinit KnownMethod consume_frames{kWalker, "doStackWalk"};

constexpr std::string_view kFrameInfo = "java/lang/StackFrameInfo";
constinit KnownField<int32_t> info_bci{kFrameInfo, "bci"};
constinit KnownField<Object*> info_member_name{kFrameInfo, "memberName"};
constinit KnownField<Object*> info_name{kFrameInfo, "name"};
constinit KnownField<Object*> info_type{kFrameInfo, "type"};
constinit KnownField<Object*> info_class_or_method{"java/lang/ClassFrameInfo", "classOrMemberName"};
constinit KnownField<int32_t> info_flags{"java/lang/ClassFrameInfo", "flags"};

constexpr std::string_view kResolvedMethod = "java/lang/invoke/ResolvedMethodName";
constinit KnownClass resolved_method_class{kResolvedMethod};
constinit KnownField<Object*> resolved_method_holder{kResolvedMethod, "vmholder"};
constinit KnownField<uint32_t> resolved_method_target{kResolvedMethod, "vmTarget"};

void fill_class_frame(Thread& thread, Handle info, const Method& method, bool classes_only) {
  info_flags.set(info, info_flags.get(info) | method.access | (method.is_hidden ? kHiddenFlag : 0) |
                           (method.is_caller_sensitive ? kCallerSensitiveFlag : 0));
  if (classes_only) {
    info_class_or_method.set(info, method.holder->mirror().get());
    return;
  }
  Object* resolved = allocate_instance(thread, resolved_method_class.get(thread));
  resolved_method_holder.set(resolved, method.holder->mirror().get());
  resolved_method_target.set(resolved, compress(&method));
  info_class_or_method.set(info, resolved);
}

void fill_element(Thread& thread, Handle buffer, int32_t index, const Activation& frame, bool classes_only) {
  const Local info(thread, element_at(buffer.array(), index));
  if (jdk().has_class_frames) {
    fill_class_frame(thread, info, frame.method(), classes_only);
  } else if (classes_only) {
    set_element(buffer, index, frame.method().holder->mirror().get());
  } else {
    const Local member_name(thread, info_member_name.get(info));
    set_member_name(thread, member_name, frame.method());
  }
  if (!classes_only) info_bci.set(info, static_cast<int32_t>(frame.bci()));
}

/// Fills `buffer` from `start` with the frames from `next` on, and advances `next`. Returns the index after the last.
int32_t fill_batch(Thread& thread, int64_t mode, Activation& next, int32_t size, int32_t start, Handle buffer) {
  const int32_t limit = std::min(jdk().has_class_frames ? size : start + size, buffer.array()->length);
  int32_t end = start;
  for (; end < limit && next; ++next) {
    if (next.method().is_hidden && (mode & kShowsHidden) == 0) continue;
    fill_element(thread, buffer, end, next, (mode & kClassesOnly) != 0);
    if ((mode & kLiveFrames) != 0) fill_live_frame(thread, Local(thread, element_at(buffer.array(), end)), next);
    end++;
  }
  return end;
}

bool is_walker_class(const Class& type) {
  return type.name == "java/lang/StackWalker" || type.name == kWalker ||
         (type.super != nullptr && type.super->name == kWalker);
}

Object* begin_walk(Thread& thread, Handle walker, int64_t mode, int32_t skip, int32_t size, int32_t start,
                   Handle buffer) {
  // The anchor is the address of this, which lasts until the library has consumed the last batch.
  Activation next = thread.frames();
  while (next && is_walker_class(*next.method().holder)) ++next;
  for (int32_t i = 0; i < skip && next; i++) ++next;
  if ((mode & kFindsCaller) != 0 && next && next.method().is_caller_sensitive) {
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "StackWalker::getCallerClass called from @CallerSensitive '{}' method", method_name(next.method()));
  }
  const int32_t end = fill_batch(thread, mode, next, size, start, buffer);
  return consume_frames.call<Object*>(thread, walker, reinterpret_cast<int64_t>(&next), skip,
                                      jdk().has_class_frames ? end - start : size, start, end);
}

/// A virtual thread is a fiber with a stack of its own, so there is never a continuation to walk.
template <typename Mode>
Object* begin_scoped_walk(Thread& thread, Handle walker, Mode mode, int32_t skip, Handle /*scope*/,
                          Handle /*continuation*/, int32_t size, int32_t start, Handle buffer) {
  return begin_walk(thread, walker, mode, skip, size, start, buffer);
}

int32_t continue_walk(Thread& thread, Handle /*walker*/, int64_t mode, int64_t anchor, int32_t size, int32_t start,
                      Handle buffer) {
  return fill_batch(thread, mode, *reinterpret_cast<Activation*>(anchor), size, start, buffer);
}

int32_t continue_counted_walk(Thread& thread, Handle walker, int32_t mode, int64_t anchor, int32_t /*last_count*/,
                              int32_t size, int32_t start, Handle buffer) {
  return continue_walk(thread, walker, mode, anchor, size, start, buffer) - start;
}

Location location_in(Handle info) {
  const uint32_t method = jdk().has_class_frames ? resolved_method_target.get(info_class_or_method.get(info))
                                                 : member_name_target.get(info_member_name.get(info));
  return {method, static_cast<uint32_t>(info_bci.get(info))};
}

void expand_info(Thread& thread, Handle info) {
  const Method& method = location_in(info).method();
  if (info_name.get(info) == nullptr) info_name.set(info, intern(thread, method.name));
  if (info_type.get(info) == nullptr) info_type.set(info, new_string(thread, method.descriptor));
}

void init_element(Thread& thread, Handle element, Handle info) {
  fill_stack_trace_element(thread, element, location_in(info));
}

bool modes_agree() { return true; }

}  // namespace

void add_stack_walker_natives() {
  add_natives("java/lang/StackStreamFactory", {leaf<modes_agree>("checkStackWalkModes")});
  add_natives(kWalker, {
                           native<begin_walk>("callStackWalk(JIII"),
                           native<begin_scoped_walk<int64_t>>("callStackWalk(JIL"),
                           native<begin_scoped_walk<int32_t>>("callStackWalk(IIL"),
                           native<continue_walk>("fetchStackFrames(JJII["),
                           native<continue_counted_walk>("fetchStackFrames(IJIII["),
                       });
  add_natives(kFrameInfo, {native<expand_info>("expandStackFrameInfo")});
  add_natives("java/lang/StackTraceElement", {native<init_element>("initStackTraceElement")});
}

}  // namespace heddle::runtime
