#pragma once

// The constants and call sites whose resolution makes objects or runs the library's linker, JVMS 5.4.3.5 and 5.4.3.6.

#include <atomic>
#include <cstdint>
#include <string_view>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Resolves a loadable entry of `caller`'s pool to a root that lasts as long as `caller`. A primitive is boxed.
const Ref* resolve_constant(Thread& thread, Class& caller, uint16_t index);

/// The java.lang.invoke.MethodType for a method descriptor as `caller` sees it. With no caller, the boot loader's.
Object* resolve_method_type(Thread& thread, Class* caller, std::string_view descriptor);

/// A call that the library has linked: `invoker` takes the site's arguments and then the appendix, if there is one.
struct LinkedCall {
  Method* invoker;
  const Ref* appendix;
};

/// Links the `invokedynamic` whose state is `site`.
const LinkedCall& link_call_site(Thread& thread, Class& caller, uint16_t index, std::atomic<uint32_t>& site);

/// Links a call of a signature-polymorphic method that is not a trampoline.
const LinkedCall& link_polymorphic_call(Thread& thread, Class& caller, uint16_t index);

}  // namespace heddle::runtime
