#include "runtime/jdk/snapshot/library.hpp"

#include <algorithm>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives/threads.hpp"
#include "runtime/jdk/properties.hpp"

namespace heddle::runtime::snapshot {

/// WarmUp.java, compiled.
extern const std::span<const uint8_t> kWarmUpClass;

namespace {

constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kClassPath = "jdk/internal/loader/URLClassPath";
constexpr std::string_view kVm = "jdk/internal/misc/VM";
constexpr std::string_view kFileSystem = "java/io/UnixFileSystem";

/// Nothing has been compiled yet, so no code takes its final fields for constants.
void initialise_again(Thread& thread, std::string_view name) {
  KnownMethod(name, classfile::kInitializerName).call(thread);
}

Handle statics_of(std::string_view name) { return KnownClass(name).loaded().mirror(); }

Object* static_field(std::string_view class_name, std::string_view name) {
  return KnownField<Object*>(class_name, name).get(statics_of(class_name));
}

void repeat_first_phase(Thread& thread) {
  // These hold the standard descriptors and the signal handlers, and tell libjava where fields are.
  for (const std::string_view name : {"java/io/FileDescriptor", "java/io/FileInputStream", "java/io/FileOutputStream",
                                      kFileSystem.data(), "java/lang/Terminator"}) {
    initialise_again(thread, name);
  }
  if (!jdk().has_thread_holder) {
    // The phase adds the thread to its group.
    const Local self(thread, thread.object.get());
    const Local group(thread, KnownField<Object*>("java/lang/Thread", "group").get(self));
    KnownMethod("java/lang/ThreadGroup", "remove", "(Ljava/lang/Thread;)V").call(thread, group, self);
    KnownMethod("java/lang/ThreadGroup", "addUnstarted").call(thread, group);
  }
  Properties properties = initial_properties(vm_options());
  // The module system has taken these away by now.
  std::erase_if(properties, [](const auto& property) { return property.first.starts_with("jdk.module."); });
  offer_properties(std::move(properties));

  KnownField<int32_t> level(kVm, "initLevel");
  const int32_t reached = level.get(statics_of(kVm));
  level.set(statics_of(kVm), 0);
  KnownField<Object*>(kVm, "savedProps").set(statics_of(kVm), nullptr);
  KnownMethod(kSystem, "initPhase1").call(thread);
  level.set(statics_of(kVm), reached);
}

/// Returns a URLClassPath for a property's value.
Object* class_path_in(Thread& thread, std::string_view property) {
  const Local name(thread, new_string(thread, property));
  const Local text(
      thread,
      KnownMethod(kSystem, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;").call<Object*>(thread, name));
  return KnownMethod(kClassPath, "<init>", "(Ljava/lang/String;Z)V").construct(thread, text, false);
}

/// Reads a file of the JDK as the launcher will read the main class. Coming first, that work lies together.
void rehearse_launch(Thread& thread) {
  link(thread, load_class(thread, boot_loader(), "sun/launcher/LauncherHelper"));
  const Local path(thread, class_path_in(thread, "java.home"));
  const Local name(thread, new_string(thread, "release"));
  KnownMethod find(kClassPath, "getResource", "(Ljava/lang/String;)Ljdk/internal/loader/Resource;");
  const Local resource(thread, find.call<Object*>(thread, path, name));
  if (resource) KnownMethod("jdk/internal/loader/Resource", "getBytes").call<Object*>(thread, resource);
}

void set_class_path(Thread& thread) {
  const Local path(thread, class_path_in(thread, "java.class.path"));
  const Local loader(thread, static_field("jdk/internal/loader/ClassLoaders", "APP_LOADER"));
  KnownMethod("jdk/internal/loader/BuiltinClassLoader", "setClassPath").call(thread, loader, path);
}

}  // namespace

void warm_library(Thread& thread) {
  rehearse_launch(thread);
  Class& warm_up = define_class(thread, boot_loader(), kWarmUpClass, {});
  initialise(thread, warm_up);
  call(thread, *warm_up.declared_method("run", "()V"));
  // The compiler should go by what the program does.
  for (const Class* type : all_classes()) std::ranges::for_each(type->methods, forget_profile);
}

void adapt_library(Thread& thread) {
  start_postponed_threads(thread);
  repeat_first_phase(thread);
  initialise_again(thread, "jdk/internal/util/StaticProperty");
  // It has a copy of the directory.
  const Local file_system(thread, static_field("java/io/File", jdk().file_system_field));
  KnownMethod(kFileSystem, classfile::kConstructorName).call(thread, file_system);
  set_class_path(thread);
}

}  // namespace heddle::runtime::snapshot
