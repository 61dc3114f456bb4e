// java.lang.foreign.Linker. For a VM that makes no call stubs, the library has a linker on top of libffi, whose natives
// JDKs for x86-64 leave out. They are here. A foreign function runs as a user's JNI method does, on a bound thread.

#include <ffi.h>

#include <cerrno>

#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/jni/env.hpp"
#include "runtime/jdk/jni/java_vm.hpp"
#include "runtime/jdk/natives.hpp"

namespace heddle::runtime::jni {
namespace {

constexpr std::string_view kLinker = "jdk/internal/foreign/abi/fallback/LibFallback";
constinit KnownMethod do_upcall{kLinker, "doUpcall"};

template <typename T>
T* at(int64_t address) {
  return reinterpret_cast<T*>(address);
}

int64_t address_of(const void* pointer) { return reinterpret_cast<int64_t>(pointer); }

template <ffi_type& Type>
int64_t type_address() {
  return address_of(&Type);
}

template <auto Value>
auto constant() {
  return Value;
}

int32_t prepare(int64_t signature, int32_t abi, int32_t count, int64_t result, int64_t parameters) {
  return ffi_prep_cif(at<ffi_cif>(signature), static_cast<ffi_abi>(abi), count, at<ffi_type>(result),
                      at<ffi_type*>(parameters));
}

int32_t prepare_variadic(int64_t signature, int32_t abi, int32_t fixed, int32_t count, int64_t result,
                         int64_t parameters) {
  return ffi_prep_cif_var(at<ffi_cif>(signature), static_cast<ffi_abi>(abi), fixed, count, at<ffi_type>(result),
                          at<ffi_type*>(parameters));
}

int32_t lay_out_struct(int32_t abi, int64_t type, int64_t offsets) {
  return ffi_get_struct_offsets(static_cast<ffi_abi>(abi), at<ffi_type>(type), at<size_t>(offsets));
}

/// The only state that Linux has to capture is `errno`.
void invoke(int64_t signature, int64_t function, int64_t result, int64_t arguments, int64_t captured) {
  ffi_call(at<ffi_cif>(signature), at<void()>(function), at<void>(result), at<void*>(arguments));
  if (captured != 0) *at<int>(captured) = errno;
}

void call_down(Thread& thread, int64_t signature, int64_t function, int64_t result, int64_t arguments, int64_t captured,
               int32_t /*capture_mask*/) {
  run_bound(thread, [&] {
    if (thread.native_stack_low()) throw_stack_overflow(thread);
    NativeFrame(Env::of(thread)).run([&] { invoke(signature, function, result, arguments, captured); });
  });
}

/// A function that is declared critical may be given arrays: its pointers then arrive as offsets into `bases`. It runs
/// outside native state, so that no collection can move them.
void call_down_with_arrays(Thread& thread, int64_t signature, int64_t function, int64_t result, int64_t arguments,
                           Handle capture_base, int64_t captured, int32_t capture_mask, Handle bases, int32_t count) {
  if (!bases) return call_down(thread, signature, function, result, arguments, captured, capture_mask);
  const auto start_of = [](Object* array) { return array ? address_of(static_cast<Array*>(array)->data<char>()) : 0; };
  run_bound(thread, [&] {
    for (int32_t i = 0; i < count; i++) {
      if (Object* base = element_at(bases.array(), i)) *at<int64_t*>(arguments)[i] += start_of(base);
    }
    invoke(signature, function, result, arguments, start_of(capture_base.get()) + captured);
  });
}

/// An OS thread that the VM does not know is attached for the length of the call.
void call_up(ffi_cif* /*signature*/, void* result, void** arguments, void* target) {
  const bool is_stranger = Env::current() == nullptr;
  void* attached = nullptr;
  if (is_stranger && java_vm()->AttachCurrentThreadAsDaemon(&attached, nullptr) != JNI_OK) {
    fatal("cannot attach a thread for an upcall");
  }
  Env& env = *Env::current();
  const Handle handle(global_root(static_cast<jobject>(target)));
  if (!run_in_vm(env, [&] { do_upcall.call(env.thread, address_of(result), address_of(arguments), handle); })) {
    fatal("an upcall failed, and a foreign function cannot receive an exception");
  }
  if (is_stranger) java_vm()->DetachCurrentThread();
}

/// `parts` receives the closure, its code and its reference to `target`.
int32_t create_closure(Thread& thread, int64_t signature, Object* target, Array* parts) {
  void* code = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code));
  if (closure == nullptr) throw_out_of_memory(thread, "Failed to allocate upcall stub");
  jobject reference = new_global(target, JNIGlobalRefType);
  auto* part = parts->data<int64_t>();
  part[0] = address_of(closure);
  part[1] = address_of(code);
  part[2] = address_of(reference);
  return ffi_prep_closure_loc(closure, at<ffi_cif>(signature), call_up, reference, code);
}

void free_closure(int64_t closure, int64_t reference) {
  ffi_closure_free(at<void>(closure));
  delete_global(at<_jobject>(reference));
}

}  // namespace

void add_foreign_linker_natives() {
  add_natives("jdk/internal/vm/ForeignLinkerSupport", {leaf<constant<false>>("isSupported0")});
  add_natives(kLinker, {
                           leaf<constant<true>>("tryLoadLibrary"),
                           leaf<prepare>("ffi_prep_cif"),
                           leaf<prepare_variadic>("ffi_prep_cif_var"),
                           leaf<lay_out_struct>("ffi_get_struct_offsets"),
                           native<call_down>("doDowncall(JJJJJI)"),
                           native<call_down_with_arrays>("doDowncall(JJJJL"),
                           native<create_closure>("createClosure(J"),
                           leaf<free_closure>("freeClosure"),
                           leaf<constant<int64_t{sizeof(ffi_cif)}>>("sizeofCif"),
                           leaf<constant<int32_t{FFI_DEFAULT_ABI}>>("ffi_default_abi"),
                           leaf<constant<int16_t{FFI_TYPE_STRUCT}>>("ffi_type_struct"),
                           leaf<type_address<ffi_type_void>>("ffi_type_void"),
                           leaf<type_address<ffi_type_uint8>>("ffi_type_uint8"),
                           leaf<type_address<ffi_type_sint8>>("ffi_type_sint8"),
                           leaf<type_address<ffi_type_uint16>>("ffi_type_uint16"),
                           leaf<type_address<ffi_type_sint16>>("ffi_type_sint16"),
                           leaf<type_address<ffi_type_uint32>>("ffi_type_uint32"),
                           leaf<type_address<ffi_type_sint32>>("ffi_type_sint32"),
                           leaf<type_address<ffi_type_uint64>>("ffi_type_uint64"),
                           leaf<type_address<ffi_type_sint64>>("ffi_type_sint64"),
                           leaf<type_address<ffi_type_float>>("ffi_type_float"),
                           leaf<type_address<ffi_type_double>>("ffi_type_double"),
                           leaf<type_address<ffi_type_pointer>>("ffi_type_pointer"),
                           leaf<constant<int32_t{sizeof(jshort)}>>("ffi_sizeof_short"),
                           leaf<constant<int32_t{sizeof(int)}>>("ffi_sizeof_int"),
                           leaf<constant<int32_t{sizeof(jlong)}>>("ffi_sizeof_long"),
                           leaf<constant<int32_t{sizeof(wchar_t)}>>("ffi_sizeof_wchar"),
                           leaf<constant<int32_t{alignof(jlong)}>>("alignof_long_long"),
                           leaf<constant<int32_t{alignof(double)}>>("alignof_double"),
                       });
}

}  // namespace heddle::runtime::jni
