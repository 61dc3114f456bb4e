// The `-ea` and `-da` options, as classes and class loaders ask for them.

#include <optional>
#include <vector>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kDirectives = "java/lang/AssertionStatusDirectives";
constinit KnownClass directives_class{kDirectives};
constinit KnownField<Array*> directive_classes{kDirectives, "classes"};
constinit KnownField<Array*> directive_class_flags{kDirectives, "classEnabled"};
constinit KnownField<Array*> directive_packages{kDirectives, "packages"};
constinit KnownField<Array*> directive_package_flags{kDirectives, "packageEnabled"};
constinit KnownField<bool> directive_default{kDirectives, "deflt"};

/// The options by kind, each in command-line order. A package's scope has lost its "...".
struct Directives {
  std::vector<AssertionRule> classes;
  std::vector<AssertionRule> packages;
  bool user_default = false;
};

Directives sort_options() {
  constexpr std::string_view kPackageSuffix = "...";
  Directives result;
  for (const AssertionRule& rule : vm_options().assertions) {
    if (rule.scope.empty()) {
      result.user_default = rule.enabled;
    } else if (rule.scope.ends_with(kPackageSuffix)) {
      result.packages.push_back({rule.scope.substr(0, rule.scope.size() - kPackageSuffix.size()), rule.enabled});
    } else {
      result.classes.push_back(rule);
    }
  }
  return result;
}

std::optional<bool> last_word_on(const std::vector<AssertionRule>& rules, std::string_view scope) {
  std::optional<bool> result;
  for (const AssertionRule& rule : rules) {
    if (rule.scope == scope) result = rule.enabled;
  }
  return result;
}

bool desired_status(Class& type) {
  if (type.file == nullptr) return false;
  const Directives directives = sort_options();
  if (const auto status = last_word_on(directives.classes, dotted(type.name))) return *status;
  // The unnamed package is not the parent of the others.
  std::string_view package = type.package->name;
  do {
    if (const auto status = last_word_on(directives.packages, dotted(package))) return *status;
    package = package_of(package);
  } while (!package.empty());
  return type.loader->is_boot() ? vm_options().system_assertions : directives.user_default;
}

Array* scopes_of(Thread& thread, const std::vector<AssertionRule>& rules) {
  return make_array(thread, string_class.get(thread), rules.size(),
                    [&](size_t i) { return new_string(thread, rules[i].scope); });
}

Array* flags_of(Thread& thread, const std::vector<AssertionRule>& rules) {
  Array* flags = new_array_of(thread, primitive_class(BasicType::Boolean), static_cast<int32_t>(rules.size()));
  for (size_t i = 0; i < rules.size(); i++) flags->data<bool>()[i] = rules[i].enabled;
  return flags;
}

Object* retrieve_directives(Thread& thread) {
  const Directives directives = sort_options();
  const Local result(thread, new_instance(thread, directives_class.get(thread)));
  directive_classes.set(result, scopes_of(thread, directives.classes));
  directive_class_flags.set(result, flags_of(thread, directives.classes));
  directive_packages.set(result, scopes_of(thread, directives.packages));
  directive_package_flags.set(result, flags_of(thread, directives.packages));
  directive_default.set(result, directives.user_default);
  return result.get();
}

}  // namespace

void add_assertion_natives() {
  add_natives("java/lang/Class", {native<desired_status>("desiredAssertionStatus0")});
  add_natives("java/lang/ClassLoader", {native<retrieve_directives>("retrieveDirectives")});
}

}  // namespace heddle::runtime
