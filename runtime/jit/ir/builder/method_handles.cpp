// The parser's way through method handles. A constant handle leads to its target at compile time.

#include "runtime/classes/dispatch.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/history.hpp"

namespace heddle::runtime::jit {
namespace {

/// A method whose call sites keep changing stops taking their targets for constants.
constexpr uint8_t kMostCallSiteChanges = 4;

Method& method_in(Object* member_name) { return *expand<Method>(member_name_target.get(member_name)); }

}  // namespace

void Parser::call_through(Trampoline trampoline, Arguments arguments, Exits& exits) {
  if (trampoline != Trampoline::LinkToStatic) check_not_null(arguments[0]);
  if (code_.block() == nullptr) return;
  const auto load = [&](BasicType type, Node* object, KnownOffset& field) {
    return code_.load(Aliasing::Raw, type, object, static_cast<int32_t>(field.offset()));
  };
  if (trampoline == Trampoline::InvokeBasic) {
    Node* handle = arguments[0];
    if (handle->is_constant()) {
      Object* form = handle_form.get(graph_.object_in(*handle));
      guard_unchanged(handle, handle_form.offset(), form);
      guard_unchanged(graph_.object(form), form_entry.offset(), form_entry.get(form));
      Method& target = method_in(form_entry.get(form));
      graph_.keep(*target.holder);
      return call_known(target, arguments, exits);
    }
    Node* member = load(BasicType::Object, load(BasicType::Object, handle, handle_form), form_entry);
    return call(load(BasicType::Int, member, member_name_target), arguments, exits);
  }

  Node* member = arguments.back();
  arguments = arguments.first(arguments.size() - 1);
  const bool dispatches = trampoline == Trampoline::LinkToVirtual || trampoline == Trampoline::LinkToInterface;
  if (member->is_constant() && member->facts.is_non_null()) {
    Method& target = method_in(graph_.object_in(*member));
    graph_.keep(*target.holder);
    return dispatches ? dispatch(target, nullptr, arguments, exits) : call_known(target, arguments, exits);
  }
  Node* target = load(BasicType::Int, member, member_name_target);
  if (dispatches)
    target = call_routine(Routine::SelectMethod, Kind::Int, {code_.class_of(arguments[0]), target}, state_before());
  // The name keeps its class, and so the method, from being unloaded.
  code_.add(Op::KeepAlive, Kind::Void, {member});
  call(target, arguments, exits);
}

Node* Parser::call_site_target(Node* site, const Field& field) {
  if (history_of(*code_.request.method).call_site_changes >= kMostCallSiteChanges) return nullptr;
  Node* target = constant_in(graph_.object_in(*site), field.offset, BasicType::Object, 0, true);
  if (target != nullptr) code_.built.assumptions.call_site_targets.emplace_back(site, target);
  return target;
}

}  // namespace heddle::runtime::jit
