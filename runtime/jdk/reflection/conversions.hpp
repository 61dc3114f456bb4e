#pragma once

// Conversions between the VM's data and the values that reflection takes and hands out.

#include <initializer_list>
#include <span>

#include "runtime/execution/boxing.hpp"
#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// A new byte[] with the body of the attribute, or null if there is none.
Array* attribute_bytes(Thread& thread, classfile::Attributes attributes, classfile::AttributeKind kind);

/// The Signature among `attributes`, which belong to `holder` or to a part of it, or null if there is none.
Object* generic_signature(Thread& thread, const Class& holder, classfile::Attributes attributes);

/// Throws IllegalArgumentException unless `holder`'s constant pool has an entry at `index`, with one of `tags` if
/// any are given.
void check_constant(Thread& thread, const Class& holder, int32_t index, std::initializer_list<classfile::Tag> tags);

/// Widens `value`, or throws IllegalArgumentException if it is empty or does not widen to `type`.
uint64_t widen_argument(Thread& thread, std::optional<Primitive> value, BasicType type);

/// A new Class[]. Something else must keep the classes alive meanwhile.
Array* mirror_array(Thread& thread, std::span<Class* const> classes);

}  // namespace heddle::runtime
