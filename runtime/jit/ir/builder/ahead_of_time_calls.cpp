// The calls that can be compiled ahead of time.

#include <algorithm>

#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/jit/ir/builder/ahead_of_time.hpp"
#include "runtime/jit/ir/builder/intrinsics.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Opcode;

/// Bytes of bytecode, and nodes in the graph.
constexpr size_t kMostInlinedSize = 64;
constexpr uint32_t kInliningBudget = 2000;
constexpr uint32_t kMostDepth = 6;
constexpr int kMostRecursion = 1;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Whether turning the arguments into text would run none of the program's code, and could not fail.
bool takes_only_plain_values(std::string_view descriptor) {
  for (const std::string_view parameter : classfile::parameters(descriptor)) {
    if (parameter.size() != 1 && parameter != "Ljava/lang/String;") return false;
  }
  return true;
}

/// A VM may give these any result within an ulp or two, and HotSpot's are not those of the library's bytecode.
bool is_inexact(const Method& method) {
  return method.holder->name == "java/lang/Math" &&
         is_among(method.name, {"sin", "cos", "tan", "sinh", "tanh", "exp", "log", "log10", "pow", "cbrt"});
}

bool may_be_primitive_intrinsic(const Method& method) {
  return method.result != BasicType::Object &&
         is_among(method.holder->name, {"java/lang/Math", "java/lang/StrictMath", "java/lang/Integer", "java/lang/Long",
                                        "java/lang/Float", "java/lang/Double"});
}

std::string full_name(const Method& method) { return fmt::format("{}.{}", external_name(*method.holder), method.name); }

}  // namespace

Supplied supplied_as(const Method& method) {
  if (method.holder->name == "java/lang/System" && method.name == "arraycopy") return Supplied::ArrayCopy;
  return method.holder->super == nullptr && method.name == "clone" ? Supplied::ArrayClone : Supplied::No;
}

std::vector<Node*> AheadOfTime::pop_arguments(std::string_view descriptor, bool has_receiver) {
  parser_.top_ -= classfile::parameter_slots(descriptor) + (has_receiver ? 1 : 0);
  std::vector<Node*> arguments;
  std::copy_if(parser_.slots_.begin() + parser_.top_, parser_.slots_.begin() + parser_.top_before_,
               std::back_inserter(arguments), std::identity());
  if (has_receiver) parser_.check_not_null(arguments[0]);
  return arguments;
}

void AheadOfTime::concatenate() {
  const classfile::ConstantPool& pool = holder_.pool();
  const classfile::DynamicRef site = pool.dynamic(instruction_.index);
  const uint16_t handle = bootstrap_method(*holder_.file, site.bootstrap_index).method_handle;
  const std::string_view factory =
      pool.class_name(pool.member_ref(pool.method_handle(handle).member_index).class_index);
  if (factory != "java/lang/invoke/StringConcatFactory") refuse("it uses a lambda or another invokedynamic");
  if (!takes_only_plain_values(site.descriptor)) refuse("it turns an object into a string");
  pop_arguments(site.descriptor, false);
  parser_.push(parser_.allocate(library_class("java/lang/String")));
}

void AheadOfTime::invoke() {
  Method& target = resolve_method(thread_, holder_, instruction_.index);
  const classfile::MemberRef named = holder_.pool().member_ref(instruction_.index);
  if (target.is_static() != (instruction_.opcode == Opcode::Invokestatic)) {
    refuse(fmt::format("{} is {}static", full_name(target), target.is_static() ? "" : "not "));
  }
  if (is_inexact(target)) refuse(fmt::format("it calls {}, whose result differs between VMs", full_name(target)));
  if (target.is_static()) initialise(*target.holder);
  const std::vector<Node*> arguments = pop_arguments(named.descriptor, !target.is_static());
  if (code_.block() == nullptr || invoke_on_hollow_object(target, arguments)) return;
  const bool is_on_array = holder_.pool().class_name(named.class_index).starts_with('[');
  if (!target.is_static() && !(target.is_constructor() && is_throwable(*target.holder)) &&
      !(is_on_array && supplied_as(target) == Supplied::ArrayClone)) {
    refuse(fmt::format("it calls {} on an object", full_name(target)));
  }
  call(target, arguments);
}

/// Carries out what it takes to make an exception with a message, and to skip an assertion.
bool AheadOfTime::invoke_on_hollow_object(const Method& target, Arguments arguments) {
  const Class& type = *target.holder;
  if (target.is_constructor() && is_in_library(type) && is_throwable(type)) return true;
  if (type.name == "java/lang/Class" && target.name == "desiredAssertionStatus") {
    parser_.push(code_.integer(0));
    return true;
  }
  if (type.name != "java/lang/StringBuilder" || !takes_only_plain_values(target.descriptor)) return false;
  if (target.name == "append") parser_.push(arguments[0]);
  if (target.name == "toString") parser_.push(parser_.allocate(library_class("java/lang/String")));
  return is_among(target.name, {"<init>", "append", "toString"});
}

void AheadOfTime::call(Method& target, Arguments arguments) {
  parser_.result_descriptor_ = classfile::return_descriptor(target.descriptor);
  Exits exits;
  if (!may_be_primitive_intrinsic(target) || !Intrinsics(parser_, target, arguments, exits).expand()) {
    if (target.is_native() && supplied_as(target) == Supplied::No) {
      refuse(fmt::format("it calls {}, which is native", full_name(target)));
    }
    if (target.is_synchronized()) refuse(fmt::format("it calls {}, which is synchronized", full_name(target)));
    should_inline(target) ? parser_.inline_call(target, arguments, exits)
                          : parser_.call(graph_.metadata(target), arguments, exits);
  }
  if (Node* result = code_.merge(exits)) parser_.push(result);
}

bool AheadOfTime::should_inline(const Method& target) const {
  int recursion = 0;
  for (const Parser* outer = &parser_; outer != nullptr; outer = outer->caller_) {
    recursion += &outer->method_ == &target ? 1 : 0;
  }
  return !target.is_native() && target.code().bytecode.size() <= kMostInlinedSize && recursion <= kMostRecursion &&
         parser_.depth_ < kMostDepth && graph_.node_count() < kInliningBudget;
}

}  // namespace heddle::runtime::jit
