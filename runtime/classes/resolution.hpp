#pragma once

// Resolution of classes, fields and methods, JVMS 5.4.3.

#include <cstdint>
#include <string_view>

#include "runtime/classes/class.hpp"
#include "runtime/classes/metadata.hpp"

namespace heddle::runtime {

/// Look-up through supertypes by JVMS 5.4.3.2 to 5.4.3.4, with no check of access. These return null if there is no
/// such member, and do not collect.
Field* find_field(Class& type, std::string_view name, std::string_view descriptor);
Method* find_method(Class& type, std::string_view name, std::string_view descriptor);

/// The declaration of a signature-polymorphic method of that name in `type`, or null.
Method* find_polymorphic_method(Class& type, std::string_view name);

/// Look-up with the errors, access checks and loader constraints of a reference from `caller`. With no caller there
/// is nothing to check. A signature-polymorphic name resolves to its declaration, whatever the descriptor.
Field& resolve_field(Mutator& self, Class* caller, Class& type, std::string_view name, std::string_view descriptor);
Method& resolve_method(Mutator& self, Class* caller, Class& type, std::string_view name, std::string_view descriptor,
                       bool expect_interface);

/// The same for entries of `caller`'s constant pool, remembering the outcome.
Class& resolve_class(Mutator& self, Class& caller, uint16_t index);
Field& resolve_field(Mutator& self, Class& caller, uint16_t index);
Method& resolve_method(Mutator& self, Class& caller, uint16_t index);

/// A resolution that failed with a LinkageError must fail the same way again. `site` is any address in `caller`'s
/// metadata that stands for the reference.
void rethrow_if_failed(Mutator& self, Class& caller, const void* site);
/// Records the pending exception for `site` if it is a LinkageError, and throws it.
[[noreturn]] void fail_resolution(Mutator& self, Class& caller, const void* site);

/// Returns `cache`, or fills it from `resolve`, which returns metadata. Of racing threads the first wins.
template <typename T, typename Resolve>
T& resolve_once(Mutator& self, Class& caller, std::atomic<uint32_t>& cache, Resolve&& resolve) {
  uint32_t known = cache.load(std::memory_order_acquire);
  if (known == 0) {
    rethrow_if_failed(self, caller, &cache);
    uint32_t found = 0;
    if (!attempt([&] { found = compress(&resolve()); })) fail_resolution(self, caller, &cache);
    if (cache.compare_exchange_strong(known, found)) known = found;
  }
  return *expand<T>(known);
}

}  // namespace heddle::runtime
