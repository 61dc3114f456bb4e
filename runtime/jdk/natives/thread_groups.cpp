// JDK 17's ThreadGroup keeps its threads in an array, oldest first, and removes one by searching and shifting. Ending N
// threads then takes N * N steps. Later JDKs keep no such array.
//
// Here each thread knows its index, and the array's last thread fills a gap. The array and its count stay complete, so
// the library's own counting, notifying and destroying work as they are. The order moves to a ring of injected fields,
// and the three methods that reveal it follow the ring. The group's monitor guards all of this.

#include <algorithm>
#include <string>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kGroup = "java/lang/ThreadGroup";
constexpr std::string_view kThread = "java/lang/Thread";

constinit KnownField<bool> group_destroyed{kGroup, "destroyed"};
constinit KnownField<int32_t> group_unstarted_count{kGroup, "nUnstartedThreads"};
constinit KnownField<int32_t> group_thread_count{kGroup, "nthreads"};
constinit KnownField<Array*> group_threads{kGroup, "threads"};
constinit KnownField<int32_t> group_subgroup_count{kGroup, "ngroups"};
constinit KnownField<Array*> group_subgroups{kGroup, "groups"};
constinit KnownField<Object*> group_oldest{kGroup, "vmOldest"};
constinit KnownField<int32_t> member_index{kThread, "vmGroupIndex"};
constinit KnownField<Object*> member_older{kThread, "vmOlder"};
constinit KnownField<Object*> member_younger{kThread, "vmYounger"};

constinit KnownClass group_class{kGroup};
constinit KnownClass thread_class{kThread};
constinit KnownMethod group_check_access{kGroup, "checkAccess"};
// Subgroups are reached through these, so that groups nested too deeply are a StackOverflowError.
constinit KnownMethod group_enumerate{kGroup, "enumerate", "([Ljava/lang/Thread;IZ)I"};
constinit KnownMethod group_interrupt{kGroup, "interrupt"};
constinit KnownMethod group_list{kGroup, "list", "(Ljava/io/PrintStream;I)V"};
constinit KnownMethod thread_is_alive{kThread, "isAlive"};
constinit KnownMethod thread_interrupt{kThread, "interrupt"};
constinit KnownMethod stream_print{"java/io/PrintStream", "print", "(Ljava/lang/String;)V"};
constinit KnownMethod stream_println{"java/io/PrintStream", "println", "(Ljava/lang/Object;)V"};

void make_neighbours(Object* older, Object* younger) {
  member_younger.set(older, younger);
  member_older.set(younger, older);
}

void place(Array* threads, int32_t index, Object* member) {
  gc::write_ref(threads, threads->data<Ref>() + index, Ref(member));
  if (member != nullptr) member_index.set(member, index);
}

/// The first `count` elements of `source` in a new array. `source` may be null if `count` is 0.
Array* copy_of(Thread& thread, KnownClass& component, Array* source, int32_t count, int32_t length) {
  const Local original(thread, source);
  const Local copy(thread, new_array_of(thread, component.get(thread), length));
  if (count != 0) copy_array(thread, original, 0, copy, 0, count);
  return copy.array();
}

void add_member(Thread& thread, Handle group, Handle member) {
  const Synchronized lock(thread, group);
  if (group_destroyed.get(group)) throw_new(thread, "java/lang/IllegalThreadStateException");
  const int32_t count = group_thread_count.get(group);
  if (Array* threads = group_threads.get(group); threads == nullptr || threads->length == count) {
    group_threads.set(group, copy_of(thread, thread_class, threads, count, std::max(4, 2 * count)));
  }
  place(group_threads.get(group), count, member.get());
  if (count == 0) {
    group_oldest.set(group, member.get());
  } else {
    make_neighbours(member_older.get(group_oldest.get(group)), member.get());
  }
  make_neighbours(member.get(), group_oldest.get(group));
  group_thread_count.set(group, count + 1);
  group_unstarted_count.set(group, group_unstarted_count.get(group) - 1);
}

void remove_member(Thread& thread, Handle group, Handle member) {
  const Synchronized lock(thread, group);
  Object* younger = member_younger.get(member);
  if (younger == nullptr) return;
  const int32_t last = group_thread_count.get(group) - 1;
  Array* threads = group_threads.get(group);
  place(threads, member_index.get(member), element_at(threads, last));
  place(threads, last, nullptr);
  group_thread_count.set(group, last);
  make_neighbours(member_older.get(member), younger);
  if (group_oldest.get(group) == member.get()) group_oldest.set(group, last == 0 ? nullptr : younger);
  member_older.set(member, nullptr);
  member_younger.set(member, nullptr);
}

/// Visits at most `limit` threads, oldest first, under the group's monitor. `visit` may collect, and may start threads.
template <typename Visit>
void for_each_member(Thread& thread, Handle group, int32_t limit, Visit&& visit) {
  Local member(thread, group_oldest.get(group));
  for (int32_t i = 0; i < limit && member; i++) {
    visit(member);
    threading::poll(thread);
    Object* younger = member_younger.get(member);
    member.set(younger != group_oldest.get(group) ? younger : nullptr);
  }
}

/// Runs `visit` under the group's monitor, and then `descend` on each subgroup that it had, if `recurse`. The monitor
/// is left first, since a daemon group that destroys itself takes its own and then its parent's.
template <typename Visit, typename Descend>
void walk(Thread& thread, Handle group, bool recurse, Visit&& visit, Descend&& descend) {
  Local subgroups(thread);
  {
    const Synchronized lock(thread, group);
    visit();
    const int32_t count = group_subgroup_count.get(group);
    if (!recurse || count == 0) return;
    subgroups.set(copy_of(thread, group_class, group_subgroups.get(group), count, count));
  }
  for (int32_t i = 0; i < subgroups.array()->length; i++) descend(Local(thread, element_at(subgroups.array(), i)));
}

int32_t enumerate(Thread& thread, Handle group, Handle list, int32_t filled, bool recurse) {
  const auto store = [&](Handle member) {
    if (!thread_is_alive.call<bool>(thread, member)) return;
    if (!is_instance(member.get(), *class_of(list.get()).component)) {
      throw_object(thread, new_array_store_exception(thread, class_of(member.get())));
    }
    set_element(list, filled++, member.get());
  };
  const auto store_all = [&] {
    if (group_destroyed.get(group)) return;
    for_each_member(thread, group, require_non_null(thread, list).array()->length - filled, store);
  };
  walk(thread, group, recurse, store_all,
       [&](Handle subgroup) { filled = group_enumerate.call<int32_t>(thread, subgroup, list, filled, true); });
  return filled;
}

void interrupt(Thread& thread, Handle group) {
  const auto interrupt_all = [&] {
    group_check_access.call(thread, group);
    for_each_member(thread, group, INT32_MAX, [&](Handle member) { thread_interrupt.call_virtual(thread, member); });
  };
  walk(thread, group, true, interrupt_all, [&](Handle subgroup) { group_interrupt.call(thread, subgroup); });
}

void list(Thread& thread, Handle group, Handle stream, int32_t indent) {
  const auto print_line = [&](Handle object, int32_t spaces) {
    const Local margin(thread, new_string(thread, std::string(spaces, ' ')));
    stream_print.call_virtual(thread, require_non_null(thread, stream), margin);
    stream_println.call_virtual(thread, stream, object);
  };
  const auto print_all = [&] {
    print_line(group, indent);
    for_each_member(thread, group, INT32_MAX, [&](Handle member) { print_line(member, indent + 4); });
  };
  walk(thread, group, true, print_all, [&](Handle subgroup) { group_list.call(thread, subgroup, stream, indent + 4); });
}

}  // namespace

void add_thread_group_natives() {
  if (jdk().has_thread_holder) return;
  add_natives(kGroup, {
                          native<add_member>("add(Ljava/lang/Thread;)"),
                          native<remove_member>("remove(Ljava/lang/Thread;)"),
                          native<enumerate>("enumerate([Ljava/lang/Thread;IZ)"),
                          native<interrupt>("interrupt"),
                          native<list>("list(Ljava/io/PrintStream;I)"),
                      });
}

}  // namespace heddle::runtime
