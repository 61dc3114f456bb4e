// JNI's functions on classes, member ids, reflection objects and native methods.

#include <algorithm>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/jni/java_vm.hpp"
#include "runtime/jdk/jni/table.hpp"
#include "runtime/jdk/reflection/members.hpp"

namespace heddle::runtime::jni {
namespace {

constexpr std::string_view kNativeLibraries = "jdk/internal/loader/NativeLibraries";

constinit KnownMethod system_loader{"java/lang/ClassLoader", "getSystemClassLoader"};
constinit KnownMethod library_requester{kNativeLibraries, "getFromClass"};
constinit KnownMethod get_module{"java/lang/Class", "getModule"};

/// The loader of the running native method, or of the class that is loading a library, or else the system's.
Loader& context_loader(Thread& thread) {
  if (thread.frame->is_sentinel()) {
    const Local loader(thread, system_loader.call<Object*>(thread));
    return loader_of(thread, loader);
  }
  const Class& caller = *thread.frame->method().holder;
  if (caller.name != kNativeLibraries) return *caller.loader;
  Object* requester = library_requester.call<Object*>(thread);
  return requester == nullptr ? boot_loader() : *mirrored_class(requester).loader;
}

Class* find_class(Env& env, const char* text) {
  if (text == nullptr) throw_new(env.thread, "java/lang/NoClassDefFoundError", "No class name given");
  std::string_view name = text;
  if (name.starts_with('L') && name.ends_with(';')) name = classfile::class_name_of(name);
  if (name.empty() || name.find('.') != std::string_view::npos) {
    throw_new(env.thread, "java/lang/NoClassDefFoundError", "{}", name);
  }
  Class& type = load_class(env.thread, context_loader(env.thread), name);
  initialise(env.thread, type);
  return &type;
}

Class* define(Env& env, const char* name, Handle loader, const jbyte* bytes, jsize length) {
  if (length < 0) throw_new(env.thread, "java/lang/ClassFormatError", "Truncated class file");
  DefineRequest request;
  request.name = name == nullptr ? "" : name;
  request.source = "JNI";
  return &define_class(env.thread, loader_of(env.thread, loader),
                       {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(length)}, request);
}

Object* module_of_class(Env& env, Handle mirror) {
  if (!class_class.is_instance(require_non_null(env.thread, mirror).get())) {
    throw_new(env.thread, "java/lang/IllegalArgumentException", "Invalid class");
  }
  return get_module.call<Object*>(env.thread, mirror);
}

template <bool IsStatic>
Method* method_id(Env& env, Class& type, const char* given_name, const char* descriptor) {
  const std::string_view name = given_name == nullptr ? "<init>" : given_name;
  initialise(env.thread, type);
  Method* method = name.starts_with('<') ? type.declared_method(name, descriptor) : find_method(type, name, descriptor);
  if (method == nullptr) throw_new(env.thread, "java/lang/NoSuchMethodError", "{}", name);
  if (method->is_static() != IsStatic) {
    throw_new(env.thread, "java/lang/NoSuchMethodError", "{}{}.{}{}", IsStatic ? "static " : "", descriptor_of(type),
              name, descriptor);
  }
  return method;
}

template <bool IsStatic>
Field* field_id(Env& env, Class& type, const char* name, const char* descriptor) {
  initialise(env.thread, type);
  Field* field = find_field(type, name, descriptor);
  if (field == nullptr || field->is_static() != IsStatic)
    throw_new(env.thread, "java/lang/NoSuchFieldError", "{}", name);
  return field;
}

/// A member's id is usable only once its class is initialised.
template <auto Unreflect>
Member* from_reflected(Env& env, Handle reflected) {
  Member& member = Unreflect(require_non_null(env.thread, reflected).get());
  initialise(env.thread, *member.holder);
  return &member;
}

Object* to_reflected_method(Env& env, Handle /*type*/, Method& method, jboolean /*is_static*/) {
  return reflect_method(env.thread, method);
}

Object* to_reflected_field(Env& env, Handle /*type*/, Field& field, jboolean /*is_static*/) {
  return reflect_field(env.thread, field);
}

jint register_natives(Env& env, Class& type, const JNINativeMethod* entries, jint count) {
  for (const JNINativeMethod& entry : std::span(entries, std::max(count, 0))) {
    Method* method = find_method(type, entry.name, entry.signature);
    if (method == nullptr) {
      throw_new(env.thread, "java/lang/NoSuchMethodError", "Method {}.{}{} not found", external_name(type), entry.name,
                entry.signature);
    }
    if (!method->is_native()) {
      throw_new(env.thread, "java/lang/NoSuchMethodError", "Method '{}' is not declared as native",
                method_name(*method));
    }
    bind(*method, entry.fnPtr);
  }
  return JNI_OK;
}

jint unregister_natives(Env& /*env*/, Class& type) {
  for (Method& method : type.methods) bind(method, nullptr);
  return JNI_OK;
}

Class* superclass(Env& /*env*/, Class& type) { return type.is_interface() ? nullptr : type.super; }
bool is_assignable(Env& /*env*/, Class& from, Class& to) { return from.is_subtype_of(to); }

}  // namespace

void add_class_functions(Table& table) {
  table.GetVersion = [](JNIEnv* /*env*/) { return latest_version(); };
  table.GetJavaVM = [](JNIEnv* /*env*/, JavaVM** result) {
    *result = java_vm();
    return JNI_OK;
  };
  implement<define>(table.DefineClass);
  implement<find_class>(table.FindClass);
  implement<superclass>(table.GetSuperclass);
  implement<is_assignable>(table.IsAssignableFrom);
  implement<module_of_class>(table.GetModule);
  implement<method_id<false>>(table.GetMethodID);
  implement<method_id<true>>(table.GetStaticMethodID);
  implement<field_id<false>>(table.GetFieldID);
  implement<field_id<true>>(table.GetStaticFieldID);
  implement<from_reflected<reflected_method>>(table.FromReflectedMethod);
  implement<from_reflected<reflected_field>>(table.FromReflectedField);
  implement<to_reflected_method>(table.ToReflectedMethod);
  implement<to_reflected_field>(table.ToReflectedField);
  implement<register_natives, JNI_ERR>(table.RegisterNatives);
  implement<unregister_natives, JNI_ERR>(table.UnregisterNatives);
}

}  // namespace heddle::runtime::jni
