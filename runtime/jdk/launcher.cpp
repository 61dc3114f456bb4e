// Runs a program's `main`, through the same helper class as the `java` command, so its checks and errors are the same.

#include "runtime/jdk/launcher.hpp"

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kHelper = "sun/launcher/LauncherHelper";
constinit KnownMethod check_and_load_main{kHelper, "checkAndLoadMain"};
constinit KnownMethod make_platform_string{kHelper, "makePlatformString"};
constinit KnownMethod system_loader{"java/lang/ClassLoader", "getSystemClassLoader"};
constinit KnownMethod show_settings{kHelper, "showSettings"};
constinit KnownMethod list_modules{kHelper, "listModules"};
constinit KnownMethod describe_module{kHelper, "describeModule"};

/// The helper's number for a kind of program.
int32_t launch_mode(Program::Kind kind) {
  switch (kind) {
    case Program::Kind::Class: return 1;
    case Program::Kind::Jar: return 2;
    case Program::Kind::Module: return 3;
    default: return 4;
  }
}

Object* platform_string(Thread& thread, std::string_view text) {
  const Local bytes(thread, new_byte_array(thread, {reinterpret_cast<const uint8_t*>(text.data()), text.size()}));
  return make_platform_string.call<Object*>(thread, true, bytes);
}

/// The helper has checked that there is one. From JDK 21 it may take no arguments, or be an instance method.
void call_main(Thread& thread, Class& main_class, Handle arguments) {
  initialise(thread, main_class);
  Method* main = find_method(main_class, "main", "([Ljava/lang/String;)V");
  if (main == nullptr || main->is_private()) main = find_method(main_class, "main", "()V");
  if (main == nullptr) throw_new(thread, "java/lang/NoSuchMethodError", "main");
  Local receiver(thread);
  if (!main->is_static()) {
    receiver.set(new_instance(thread, main_class));
    call(thread, *main_class.declared_method("<init>", "()V"), receiver);
  }
  const std::array<Slot, 2> slots{receiver.ref().bits(), arguments.ref().bits()};
  execute(thread, *main, std::span(slots).subspan(main->is_static() ? 1 : 0, main->argument_slots));
}

void answer(Thread& thread, const Queries& queries) {
  if (!queries.show_settings.empty()) {
    const Options& options = vm_options();
    show_settings.call(thread, true, Local(thread, platform_string(thread, queries.show_settings)),
                       static_cast<int64_t>(options.gc.initial_heap), static_cast<int64_t>(vm.heap->max_capacity()),
                       static_cast<int64_t>(options.threading.stack_size));
  }
  if (queries.list_modules) {
    list_modules.call(thread);
  } else if (!queries.describe_module.empty()) {
    describe_module.call(thread, Local(thread, platform_string(thread, queries.describe_module)));
  }
}

Loader& application_loader(Thread& thread) {
  return loader_of(thread, Local(thread, system_loader.call<Object*>(thread)));
}

void define_classes(Thread& thread, const Program& program) {
  for (const std::vector<uint8_t>& bytes : program.classes) define_class(thread, application_loader(thread), bytes, {});
}

Class& link_named_class(Thread& thread, const Program& program) {
  define_classes(thread, program);
  const std::string name = slashed(to_modified_utf8(new_string_from_utf8(thread, program.name)));
  Class& type = load_class(thread, application_loader(thread), name);
  link(thread, type);
  return type;
}

void launch(Thread& thread, Program program) {
  if (program.driver) return program.driver(thread);
  answer(thread, program.queries);
  if (program.kind == Program::Kind::None || program.queries.replace_program()) return;
  if (program.kind == Program::Kind::Source) {
    program.arguments.insert(program.arguments.begin(), program.name);
    program.name = jdk().source_launcher;
  }
  define_classes(thread, program);
  const Local name(thread, platform_string(thread, program.name));
  Class& main_class = mirrored_class(check_and_load_main.call<Object*>(thread, true, launch_mode(program.kind), name));
  const Local arguments(thread, make_array(thread, string_class.get(thread), program.arguments.size(),
                                           [&](size_t i) { return platform_string(thread, program.arguments[i]); }));
  if (!program.dry_run) call_main(thread, main_class, arguments);
}

}  // namespace

void inspect_program(const Options& options, const Program& program,
                     const std::function<void(Thread&, Class&)>& inspect) {
  create_vm(options, {});
  static const auto work = [&](Thread& thread) {
    if (attempt([&] { inspect(thread, link_named_class(thread, program)); })) return;
    throw std::runtime_error(
        fmt::format("cannot load {}: {}", program.name, describe_throwable(take_exception(thread))));
  };
  start_thread(*new Thread([](Thread& thread) {
    boot(thread);
    int status = 0;
    try {
      work(thread);
    } catch (const std::exception& error) {
      fmt::print(stderr, "heddle: {}\n", error.what());
      status = 1;
    }
    halt(status);
  }));
  vm.scheduler->run();
  fatal("the scheduler stopped before the program was inspected");
}

void run_program(const Options& options, const Program& program, std::function<void(const Statistics&)> at_exit) {
  create_vm(options, std::move(at_exit));
  static const Program& launched = program;
  auto& main = *new Thread([](Thread& thread) {
    boot(thread);
    const bool returned = attempt([&] { launch(thread, launched); });
    leave_java(thread);
    shut_down(thread);
    halt(returned ? 0 : 1);
  });
  main.is_daemon = false;
  start_thread(main);
  vm.scheduler->run();
  fatal("the scheduler stopped before the program ended");
}

}  // namespace heddle::runtime
