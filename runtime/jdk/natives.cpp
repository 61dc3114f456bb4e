#include "runtime/jdk/natives.hpp"

#include <unordered_map>

#include "runtime/classes/host.hpp"
#include "runtime/jdk/io/natives.hpp"

namespace heddle::runtime {
namespace {

/// By class. Filled before any fiber runs.
auto& table = *new std::unordered_map<std::string_view, std::vector<Native>>;

bool matches(const Native& native, const Method& method) {
  if (native.argument_slots != method.argument_slots || !native.signature.starts_with(method.name)) return false;
  const std::string_view descriptor = native.signature.substr(method.name.size());
  return descriptor.empty() || method.descriptor.starts_with(descriptor);
}

}  // namespace

void add_natives(std::string_view class_name, std::vector<Native> natives) {
  std::vector<Native>& all = table[class_name];
  all.insert(all.end(), natives.begin(), natives.end());
}

void add_all_natives() {
  add_object_natives();
  add_system_natives();
  add_thread_natives();
  add_thread_group_natives();
  add_throwable_natives();
  add_reference_natives();
  add_signal_natives();
  add_unsafe_natives();
  add_scoped_memory_natives();
  add_intrinsic_natives();
  add_cryptography_natives();
  add_reflection_natives();
  add_management_natives();
  add_jni_natives();
  io::add_io_natives();
}

void bind_vm_natives(Class& type) {
  const auto found = table.find(type.name);
  if (found == table.end()) return;
  for (Method& method : type.methods) {
    for (const Native& native : found->second) {
      if (!matches(native, method)) continue;
      method.native = PortableEntry(native.entry);
      method.is_leaf = native.is_leaf && !method.is_synchronized();
    }
  }
}

}  // namespace heddle::runtime
