// The parser's calls: from the instruction to the methods that it may run.

#include <algorithm>

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/execution/constants.hpp"
#include "runtime/execution/trampolines.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/jit/ir/builder/intrinsics.hpp"
#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Opcode;

constexpr float kThrowProbability = 0.001F;
/// Among many classes, one is tested for if it makes this share of the calls.
constexpr float kLeastTestedShare = 0.15F;

bool is_linked(const Class& type) { return type.state.load(std::memory_order_acquire) != ClassState::Loaded; }

/// What an instance of exactly `type` runs, or null if that is not known or would throw.
Method* selected_by(const Class& type, Method& resolved) {
  if (!is_linked(type) || !type.is_subtype_of(*resolved.holder) || (type.is_abstract() && !type.is_array()))
    return nullptr;
  Method* target =
      resolved.holder->is_interface() ? selected_before(type, resolved) : type.vtable[resolved.vtable_index];
  return target != nullptr && !target->is_abstract() ? target : nullptr;
}

}  // namespace

Method* Parser::named_method(bool is_quickened) {
  auto* method = expand<Method>(holder().resolved[instruction_->index].load(std::memory_order_acquire));
  const bool is_static = instruction_->opcode == Opcode::Invokestatic;
  if (!is_quickened && (method == nullptr || !is_static || !method->is_static())) {
    trap(TrapReason::Unresolved);
  } else if (is_static) {
    require_initialised(*method->holder);
  }
  return code_.block() != nullptr ? method : nullptr;
}

void Parser::invoke() {
  const Opcode opcode = instruction_->opcode;
  const classfile::ConstantPool& pool = holder().pool();
  const bool is_dynamic = opcode == Opcode::Invokedynamic;
  const std::string_view descriptor =
      is_dynamic ? pool.dynamic(instruction_->index).descriptor : pool.member_ref(instruction_->index).descriptor;
  // Another thread may quicken it meanwhile, so this is asked once, and before reading what quickening has resolved.
  const bool is_quickened = was_reached(method_, bci());
  const LinkedCall* linked = is_quickened ? linked_call(method_, bci()) : nullptr;
  if (is_dynamic && linked == nullptr) return trap(TrapReason::Unresolved);
  Method* resolved = linked != nullptr ? linked->invoker : named_method(is_quickened);
  if (resolved == nullptr) return;

  if (std::atomic<int32_t>* countdown = code_.request.calls_until_trap) {
    Node* address = graph_.constant(Kind::Long, reinterpret_cast<int64_t>(countdown));
    Node* left = code_.binary(Op::Sub, code_.load(Aliasing::Private, BasicType::Int, address, 0), code_.integer(1));
    code_.add(code_.make_store(Aliasing::Private, BasicType::Int, address, nullptr, 0, left));
    guard(code_.compare(Op::Less, code_.integer(0), left), TrapReason::None);
  }

  const bool has_receiver = !is_dynamic && opcode != Opcode::Invokestatic;
  top_ -= classfile::parameter_slots(descriptor) + (has_receiver ? 1 : 0);
  std::vector<Node*> arguments;
  std::copy_if(slots_.begin() + top_, slots_.begin() + top_before_, std::back_inserter(arguments), std::identity());
  if (has_receiver) check_not_null(arguments[0]);
  if (code_.block() == nullptr) return;
  result_descriptor_ = classfile::return_descriptor(descriptor);

  Exits exits;
  if (linked != nullptr) {
    if (linked->appendix != nullptr) arguments.push_back(graph_.object(linked->appendix->get()));
    call_known(*resolved, arguments, exits);
  } else if (resolved->is_native() && find_polymorphic_method(*resolved->holder, resolved->name) != nullptr) {
    call_known(*trampoline_for(*resolved, descriptor), arguments, exits);
  } else if (opcode == Opcode::Invokestatic) {
    call_known(*resolved, arguments, exits);
  } else {
    Class& named = resolve_class(code_.compiler, holder(), pool.first_u2(instruction_->index));
    if (opcode == Opcode::Invokespecial) {
      if (must_check_special_receiver(holder(), *resolved)) {
        guard(code_.is_instance(arguments[0], graph_.metadata(holder()), false), TrapReason::None);
      }
      call_known(select_special(code_.compiler, holder(), named, *resolved), arguments, exits);
    } else {
      if (!named.element().is_interface() && !named.is_array())
        code_.refine(arguments[0], Facts::instance_or_null(named));
      // Selection itself checks that the receiver implements the method's own interface.
      const bool must_check = named.is_interface() && (&named != resolved->holder || resolved->is_private());
      dispatch(*resolved, must_check ? &named : nullptr, arguments, exits);
    }
  }

  if (flow_.block_at(instruction_->next_bci()) == BytecodeBlock::kNone) exits = {{nullptr, code_.merge(exits)}};
  const uint32_t top = top_;
  for (const Exit& exit : exits) {
    top_ = top;
    if (exit.value != nullptr) push(exit.value);
    if (exit.block == nullptr) return;
    code_.go_on(exit.block);
    jump(instruction_->next_bci());
  }
}

/// The one method that the call can run, by the receiver's type and the classes linked so far, or null.
Method* Parser::known_target(Method& resolved, const Facts& receiver) {
  if (is_statically_bound(resolved)) return &resolved;
  if (receiver.is_exact) return selected_by(*receiver.type, resolved);
  const Class* type = receiver.type;
  const bool is_known =
      type != nullptr && !type->is_interface() && is_linked(*type) && type->is_subtype_of(*resolved.holder);
  Method* target = nullptr;
  if (!resolved.holder->is_interface()) {
    target = is_known ? type->vtable[resolved.vtable_index] : &resolved;
  } else if (is_known) {
    target = find_method(const_cast<Class&>(*type), resolved.name, resolved.descriptor);
    if (target == nullptr || target->holder->is_interface() || !target->is_public() || target->is_static())
      return nullptr;
  }
  if (target == nullptr || target->is_abstract() || target->is_overridden) return nullptr;
  if (!target->is_final()) code_.built.assumptions.not_overridden.push_back(target);
  graph_.keep(*target->holder);
  return target;
}

Node* Parser::look_up_target(Method& resolved, Node* receiver) {
  Node* type = code_.class_of(receiver);
  if (resolved.holder->is_interface()) {
    return add_with_state(Op::InterfaceTarget, Kind::Int, {type}, graph_.metadata(resolved)->constant, state_before());
  }
  Node* vtable = code_.load_metadata(type, offset_in<Class>(&Class::vtable) + kSpanData);
  return code_.load_metadata(vtable, static_cast<int32_t>(resolved.vtable_index * sizeof(Method*)));
}

void Parser::dispatch(Method& resolved, const Class* required, Arguments arguments, Exits& exits) {
  Method* target = known_target(resolved, code_.facts(arguments[0]));
  const bool may_be_others = target == nullptr && !code_.facts(arguments[0]).is_exact;
  if (may_be_others && dispatch_by_profile(resolved, required, arguments, exits)) return;
  if (required != nullptr) guard(code_.is_instance(arguments[0], graph_.metadata(*required), false), TrapReason::None);
  if (code_.block() == nullptr) return;
  target != nullptr ? call_known(*target, arguments, exits)
                    : call(look_up_target(resolved, arguments[0]), arguments, exits);
}

/// Tests for the classes that have been seen. Returns false, in the block for all others, if those need a call.
bool Parser::dispatch_by_profile(Method& resolved, const Class* required, Arguments arguments, Exits& exits) {
  const CallProfile* shared = call_profile(method_, bci());
  if (shared == nullptr) return false;
  CallProfile profile = *shared;
  std::ranges::sort(profile.receivers, std::greater(), &CallProfile::Receiver::count);
  const bool is_complete = !profile.overflowed && may_speculate(TrapReason::Receiver);
  std::vector<std::pair<const Class*, float>> expected;
  for (const CallProfile::Receiver& receiver : profile.receivers) {
    const float share = static_cast<float>(receiver.count) / static_cast<float>(std::max(profile.calls, 1U));
    if (receiver.type == 0 || (profile.overflowed && share < kLeastTestedShare) || !is_loaded_class(receiver.type))
      continue;
    const Class& type = *expand<Class>(receiver.type);
    if (code_.facts(arguments[0]).excludes(type) || selected_by(type, resolved) == nullptr) continue;
    graph_.keep(type);
    expected.emplace_back(&type, share);
  }
  float remaining = 1;
  for (const auto& [type, share] : expected) {
    const Test matches = code_.compare(Op::Equal, code_.class_of(arguments[0]), graph_.metadata(*type));
    Block* others = nullptr;
    if (is_complete && type == expected.back().first) {
      guard(matches, TrapReason::Receiver);
    } else {
      const auto sides = code_.fork(matches, std::clamp(share / remaining, 0.01F, 0.99F));
      code_.go_on(sides.first);
      others = sides.second;
    }
    code_.refine(arguments[0], Facts::exactly(*type));
    if (code_.block() != nullptr) dispatch(resolved, required, arguments, exits);
    code_.go_on(others);
    remaining = std::max(remaining - share, 0.01F);
  }
  return code_.block() == nullptr;
}

void Parser::call_known(Method& target, Arguments arguments, Exits& exits) {
  if (code_.block() == nullptr) return;
  if (target.trampoline != Trampoline::None) return call_through(target.trampoline, arguments, exits);
  if (Intrinsics(*this, target, arguments, exits).expand()) return;
  if (target.is_leaf && !is_watched_native(target)) {
    Node* result = code_.call_leaf_native(target, arguments);
    return code_.suspend_to(exits, result->kind != Kind::Void ? result : nullptr);
  }
  should_inline(target) ? inline_call(target, arguments, exits) : call(graph_.metadata(target), arguments, exits);
}

void Parser::call(Node* target, Arguments arguments, Exits& exits) {
  if (code_.block() == nullptr) return;
  const Kind kind = kind_of(value_type(result_descriptor_));
  std::vector<Node*> inputs{target};
  for (size_t i = 0; i < arguments.size() && code_.request.passes_directly(i); i++) {
    inputs.push_back(code_.as_bits(arguments[i]));
  }
  if (arguments.size() >= inputs.size()) code_.store_in_scratch(arguments, kRegisterArguments);
  Node* call = graph_.make_node(Op::Call,
                                kind == Kind::Float    ? Kind::Int
                                : kind == Kind::Double ? Kind::Long
                                                       : kind,
                                inputs);
  call->state = state_after(kind);
  if (kind == Kind::Ref) call->facts = declared_facts(holder(), result_descriptor_);
  code_.add(call);

  if (call->state->catches && expects_exception()) {
    const std::vector<Block*> sides =
        code_.fan_out(graph_.make_node(Op::Catch, Kind::Void), std::array{1 - kThrowProbability, kThrowProbability});
    code_.go_on(sides[1]);
    throw_exception(code_.add(Op::CaughtException, Kind::Ref));
    code_.go_on(sides[0]);
  }
  code_.suspend_to(exits, kind != Kind::Void ? code_.from_bits(kind, call) : nullptr);
}

}  // namespace heddle::runtime::jit
