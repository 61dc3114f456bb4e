#include "runtime/execution/objects.hpp"

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/natives/threads.hpp"

namespace heddle::runtime {
namespace {

Class* get_class(Object* self) { return &class_of(self); }

void wait(Thread& thread, Handle self, int64_t milliseconds) {
  check_timeout(thread, milliseconds);
  const auto deadline = milliseconds == 0 ? threading::Deadline::never() : after_milliseconds(milliseconds);
  if (wait_on(thread, self, deadline) == threading::WaitResult::Interrupted) throw_interrupted(thread, {});
  obey_orders(thread);
}

template <bool All>
void notify_waiters(Thread& thread, Object* self) {
  notify(thread, self, All);
}

Object* intern_string(Object* self) { return intern(self); }

}  // namespace

void add_object_natives() {
  add_natives("java/lang/Object", {
                                      leaf<get_class>("getClass"),
                                      leaf<identity_hash>("hashCode"),
                                      native<clone_object>("clone"),
                                      native<wait>(jdk().has_virtual_threads ? "wait0" : "wait"),
                                      native<notify_waiters<false>>("notify"),
                                      native<notify_waiters<true>>("notifyAll"),
                                  });
  add_natives("java/lang/String", {leaf<intern_string>("intern")});
  add_natives("java/lang/StringUTF16", {leaf<[] { return false; }>("isBigEndian")});
}

}  // namespace heddle::runtime
