#include "runtime/execution/known.hpp"
#include "runtime/execution/roots.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime {
namespace {

constinit KnownField<Object*> reference_referent{"java/lang/ref/Reference", "referent"};

bool refers_to(Object* self, Object* other) { return reference_referent.get(self) == other; }

void clear(Object* self) { reference_referent.set(self, nullptr); }

}  // namespace

void add_reference_natives() {
  for (const std::string_view type : {"java/lang/ref/Reference", "java/lang/ref/PhantomReference"}) {
    add_natives(type, {leaf<refers_to>("refersTo0"), leaf<clear>("clear0")});
  }
  add_natives("java/lang/ref/Reference",
              {
                  leaf<[] { return vm.heap->take_pending_references().get(); }>("getAndClearReferencePendingList"),
                  leaf<[] { return vm.heap->has_pending_references(); }>("hasReferencePendingList"),
                  native<await_pending_references>("waitForReferencePendingList"),
              });
  add_natives("java/lang/ref/Finalizer", {
                                             leaf<[] { return true; }>("isFinalizationEnabled"),
                                             leaf<[](Object* /*finalized*/) {}>("reportComplete"),
                                         });
}

}  // namespace heddle::runtime
