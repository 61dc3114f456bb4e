#include "runtime/jdk/jni/binding.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/libraries.hpp"

namespace heddle::runtime::jni {
namespace {

constinit KnownMethod find_native{"java/lang/ClassLoader", "findNative"};

ffi_type* ffi_type_of(BasicType type) {
  switch (type) {
    case BasicType::Void: return &ffi_type_void;
    case BasicType::Boolean: return &ffi_type_uint8;
    case BasicType::Byte: return &ffi_type_sint8;
    case BasicType::Char: return &ffi_type_uint16;
    case BasicType::Short: return &ffi_type_sint16;
    case BasicType::Int: return &ffi_type_sint32;
    case BasicType::Long: return &ffi_type_sint64;
    case BasicType::Float: return &ffi_type_float;
    case BasicType::Double: return &ffi_type_double;
    default: return &ffi_type_pointer;
  }
}

Binding& make_binding(const Method& method, void* function) {
  constexpr size_t kImplicit = 2;  // The JNIEnv, and the receiver or the class.
  Arena& arena = method.holder->unit->arena();
  const auto parameters = arena.make_array<BasicType>(classfile::parameter_count(method.descriptor));
  const auto types = arena.make_array<ffi_type*>(kImplicit + parameters.size());
  types[0] = types[1] = &ffi_type_pointer;
  size_t index = 0;
  for (const std::string_view parameter : classfile::parameters(method.descriptor)) {
    parameters[index] = value_type(parameter);
    types[kImplicit + index++] = ffi_type_of(value_type(parameter));
  }
  const bool is_foreign = !method.holder->loader->is_privileged() || !method.holder->package->module->is_named();
  auto& binding = arena.make<Binding>(function, is_foreign, parameters, ffi_cif{});
  if (ffi_prep_cif(&binding.signature, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()), ffi_type_of(method.result),
                   types.data()) != FFI_OK) {
    fatal("libffi refused the signature of " + method_name(method));
  }
  return binding;
}

/// The escapes of the JNI specification's "Resolving Native Method Names".
std::string mangle(std::string_view name) {
  std::string mangled;
  for (const char16_t unit : classfile::to_utf16(name)) {
    const bool is_letter = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z');
    if (is_letter || (unit >= '0' && unit <= '9')) {
      mangled += static_cast<char>(unit);
      continue;
    }
    switch (unit) {
      case '/': mangled += '_'; break;
      case '_': mangled += "_1"; break;
      case ';': mangled += "_2"; break;
      case '[': mangled += "_3"; break;
      default: mangled += fmt::format("_0{:04x}", static_cast<unsigned>(unit));
    }
  }
  return mangled;
}

void* find_in_loader(Thread& thread, const Method& method, const std::string& symbol) {
  const Handle loader = method.holder->loader->object();
  const Local entry(thread, new_string(thread, symbol));
  if (!jdk().find_native_takes_method) return reinterpret_cast<void*>(find_native.call<int64_t>(thread, loader, entry));
  const Local name(thread, new_string(thread, method.name));
  return reinterpret_cast<void*>(find_native.call<int64_t>(thread, loader, method.holder->mirror(), entry, name));
}

void* find_function(Thread& thread, const Method& method) {
  const std::string_view descriptor = method.descriptor;
  const std::string_view parameters =
      descriptor.substr(1, descriptor.size() - classfile::return_descriptor(descriptor).size() - 2);
  const std::string short_name = fmt::format("Java_{}_{}", mangle(method.holder->name), mangle(method.name));
  const std::array symbols{short_name, fmt::format("{}__{}", short_name, mangle(parameters))};
  if (method.holder->loader->is_boot()) {
    for (const std::string& symbol : symbols) {
      if (void* function = find_in_libjava(symbol)) return function;
    }
  }
  for (const std::string& symbol : symbols) {
    if (void* function = find_in_loader(thread, method, symbol)) return function;
    if (void* function = find_in_preloaded(symbol)) return function;
  }
  throw_new(thread, "java/lang/UnsatisfiedLinkError", "'{}'", method_name(method));
}

}  // namespace

void bind(Method& method, void* function) {
  method.jni_binding.store(function == nullptr ? nullptr : &make_binding(method, function), std::memory_order_release);
}

void erase_binding(Method& method) {
  auto* binding = static_cast<Binding*>(method.jni_binding.exchange(nullptr));
  if (binding == nullptr) return;
  std::fill_n(binding->signature.arg_types, binding->signature.nargs, nullptr);
  *binding = {};
}

Binding& binding_of(Thread& thread, Method& method) {
  void* known = method.jni_binding.load(std::memory_order_acquire);
  if (known == nullptr) [[unlikely]] {
    void* found = &make_binding(method, find_function(thread, method));
    if (method.jni_binding.compare_exchange_strong(known, found)) known = found;
  }
  return *static_cast<Binding*>(known);
}

}  // namespace heddle::runtime::jni
