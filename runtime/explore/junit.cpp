#include "runtime/explore/junit.hpp"

#include <algorithm>

#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/annotations.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/explore/by_name.hpp"
#include "runtime/jdk/lifecycle.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kJupiterTests[] = {
    "Lorg/junit/jupiter/api/Test;", "Lorg/junit/jupiter/api/RepeatedTest;", "Lorg/junit/jupiter/api/TestFactory;",
    "Lorg/junit/jupiter/api/TestTemplate;", "Lorg/junit/jupiter/params/ParameterizedTest;"};

using namespace by_name;

Object* array_of_one(Thread& thread, std::string_view component, Handle element) {
  return make_array(thread, load(thread, component), 1, [&](size_t /*i*/) { return element.get(); });
}

void throw_first(Thread& thread, Handle failures, std::string_view failure_class) {
  if (invoke<bool>(thread, "java/util/List", "isEmpty(", failures)) return;
  const Local iterator(thread, invoke(thread, "java/util/List", "iterator(", failures));
  const Local first(thread, invoke(thread, "java/util/Iterator", "next(", iterator));
  throw_object(thread, invoke(thread, failure_class, "getException(", first));
}

bool is_annotated(const Method& method, std::string_view annotation) {
  return classfile::has_annotation(method.holder->pool(), method.declaration->attributes, annotation);
}

bool is_jupiter_test(const Method& method) {
  return std::ranges::any_of(kJupiterTests, [&](std::string_view test) { return is_annotated(method, test); });
}

/// The class's own, and then those that it inherits.
std::vector<const Method*> test_methods(const Class& type) {
  std::vector<const Method*> tests;
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Method& method : holder->methods) {
      if ((is_jupiter_test(method) || is_annotated(method, "Lorg/junit/Test;")) &&
          std::ranges::find(tests, method.name, &Method::name) == tests.end()) {
        tests.push_back(&method);
      }
    }
  }
  return tests;
}

/// A class with only nested tests has no test method, but it names the annotation or a class that does.
bool uses_jupiter(Thread& thread, const Class& type, const std::vector<const Method*>& tests) {
  if (!tests.empty()) return is_jupiter_test(*tests.front());
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    if (holder->name == "junit/framework/TestCase") return false;
  }
  if (classfile::has_annotation(type.pool(), type.file->attributes, "Lorg/junit/runner/RunWith;")) return false;
  if (attempt([&] { load(thread, "org/junit/jupiter/api/Test"); })) return true;
  take_exception(thread);
  return false;
}

void run_junit4(Thread& thread, Class& type, std::string_view method) {
  constexpr std::string_view kRequest = "org/junit/runner/Request";
  constexpr std::string_view kCore = "org/junit/runner/JUnitCore";
  const Local name(thread, new_string_from_utf8(thread, method));
  const Local request(thread, method.empty() ? invoke(thread, kRequest, "aClass(", type.mirror())
                                             : invoke(thread, kRequest, "method(", type.mirror(), name));
  const Local core(thread, construct(thread, kCore));
  const Local result(thread, invoke(thread, kCore, "run(Lorg/junit/runner/Request;", core, request));
  const Local failures(thread, invoke(thread, "org/junit/runner/Result", "getFailures(", result));
  throw_first(thread, failures, "org/junit/runner/notification/Failure");
}

Object* select_jupiter(Thread& thread, Class& type, const Method* method) {
  constexpr std::string_view kSelectors = "org/junit/platform/engine/discovery/DiscoverySelectors";
  if (method == nullptr) return invoke(thread, kSelectors, "selectClass(Ljava/lang/Class;)", type.mirror());
  std::string parameters;
  for (const std::string_view each : classfile::parameters(method->descriptor)) {
    if (!parameters.empty()) parameters += ',';
    parameters += source_name(each);
  }
  const Local name(thread, new_string(thread, fmt::format("{}#{}({})", external_name(type), method->name, parameters)));
  return invoke(thread, kSelectors, "selectMethod(Ljava/lang/String;)", name);
}

void run_jupiter(Thread& thread, Class& type, const Method* method) {
  constexpr std::string_view kBuilder = "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder";
  constexpr std::string_view kListener = "org/junit/platform/launcher/listeners/SummaryGeneratingListener";
  const Local selector(thread, select_jupiter(thread, type, method));
  const Local selectors(thread, array_of_one(thread, "org/junit/platform/engine/DiscoverySelector", selector));
  const Local builder(thread, invoke(thread, kBuilder, "request()"));
  invoke(thread, kBuilder, "selectors([", builder, selectors);
  const Local request(thread, invoke(thread, kBuilder, "build(", builder));
  const Local listener(thread, construct(thread, kListener));
  const Local listeners(thread, array_of_one(thread, "org/junit/platform/launcher/TestExecutionListener", listener));
  const Local launcher(thread, invoke(thread, "org/junit/platform/launcher/core/LauncherFactory", "create()"));
  invoke<void>(thread, "org/junit/platform/launcher/Launcher",
               "execute(Lorg/junit/platform/launcher/LauncherDiscoveryRequest;[", launcher, request, listeners);
  const Local summary(thread, invoke(thread, kListener, "getSummary(", listener));
  const Local failures(
      thread, invoke(thread, "org/junit/platform/launcher/listeners/TestExecutionSummary", "getFailures(", summary));
  throw_first(thread, failures, "org/junit/platform/launcher/listeners/TestExecutionSummary$Failure");
}

}  // namespace

void run_junit(Thread& thread, const std::string& test) {
  const size_t hash = std::min(test.find('#'), test.size());
  Class& type = load(thread, slashed(test.substr(0, hash)));
  const std::string name = test.substr(std::min(hash + 1, test.size()));
  const std::vector<const Method*> tests = test_methods(type);
  if (uses_jupiter(thread, type, tests)) {
    const auto method = std::ranges::find(tests, name, &Method::name);
    if (!name.empty() && method == tests.end()) throw_new(thread, "java/lang/NoSuchMethodError", "no test {}", test);
    run_jupiter(thread, type, name.empty() ? nullptr : *method);
  } else {
    run_junit4(thread, type, name);
  }
  halt(0);
}

std::vector<std::string> list_junit_tests(Thread& thread, const std::string& test) {
  const Class& type = load(thread, slashed(test));
  std::vector<std::string> names;
  // A runner of the class's own choice may name its tests in any way.
  if (!classfile::has_annotation(type.pool(), type.file->attributes, "Lorg/junit/runner/RunWith;")) {
    for (const Method* method : test_methods(type)) {
      if (is_annotated(*method, "Lorg/junit/Ignore;") || is_annotated(*method, "Lorg/junit/jupiter/api/Disabled;"))
        continue;
      names.push_back(fmt::format("{}#{}", test, method->name));
    }
  }
  return names.empty() ? std::vector{test} : names;
}

}  // namespace heddle::runtime
