// The parser's instructions on fields, arrays and classes.

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/annotations.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/interpreter/profile.hpp"
#include "runtime/interpreter/site.hpp"
#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Opcode;

constexpr int64_t kMostUnrolledRows = 4;

bool is_in_jdk(const Field& field, std::string_view class_prefix) {
  return field.holder->loader->is_boot() && field.holder->name.starts_with(class_prefix);
}

/// Whether nothing changes it once its constructor or initialiser is done.
bool is_trusted(const Field& field) {
  if (!field.is_final()) return false;
  if (field.is_static()) return field.holder->name != "java/lang/System";
  if (field.is_trusted_final()) return true;
  constexpr std::string_view kTrustedPrefixes[] = {
      "java/lang/invoke/", "sun/invoke/",         "jdk/internal/foreign/", "java/util/concurrent/atomic/Atomic",
      "java/lang/String",  "java/lang/Integer",   "java/lang/Long",        "java/lang/Short",
      "java/lang/Byte",    "java/lang/Character", "java/lang/Boolean",     "java/lang/Float",
      "java/lang/Double"};
  // Of the atomics only the updaters count: the others set their final fields again when they are deserialised.
  if (is_in_jdk(field, "java/util/concurrent/atomic/") && !field.holder->name.ends_with("Updater") &&
      !field.holder->name.ends_with("UpdaterImpl")) {
    return false;
  }
  return std::ranges::any_of(kTrustedPrefixes, [&](std::string_view prefix) { return is_in_jdk(field, prefix); });
}

/// Fields that change at a safepoint with no store that the compiler can see, or whose change a safepoint publishes.
bool changes_at_safepoints(const Field& field) {
  return (field.name == "referent" && is_in_jdk(field, "java/lang/ref/")) ||
         (field.name == "target" && is_in_jdk(field, "java/lang/invoke/CallSite")) ||
         ((field.name == "state" || field.name == "closed") && is_in_jdk(field, "jdk/internal/foreign/"));
}

}  // namespace

bool has_vm_annotation(const Member& member, std::string_view descriptor) {
  return member.holder->loader->is_privileged() && member.declaration != nullptr &&
         has_annotation(member.holder->pool(), member.declaration->attributes, descriptor);
}

bool Parser::is_linked_here() const { return is_ahead_of_time() || was_reached(method_, bci()); }

Class* Parser::named_class() {
  auto* type = expand<Class>(holder().resolved[instruction_->index].load(std::memory_order_acquire));
  if (type == nullptr) trap(TrapReason::Unresolved);
  return type;
}

/// Only the thread that is initialising a class may use it meanwhile.
void Parser::require_initialised(Class& type) {
  if (type.is_initialised() || is_ahead_of_time()) return;
  if (type.state != ClassState::Initialising) return trap(TrapReason::Unresolved);
  Node* word = graph_.metadata(type);
  Node* state = code_.load(Aliasing::Raw, BasicType::Byte, word, offset_in<Class>(&Class::state));
  Node* initialiser = code_.load(Aliasing::Raw, BasicType::Long, word, offset_in<Class>(&Class::initialiser));
  Node* self = code_.binary(Op::Add, graph_.context(), graph_.constant(Kind::Long, context_to_thread()));
  Node* is_done =
      code_.value_of(code_.compare(Op::Equal, state, code_.integer(static_cast<int>(ClassState::Initialised))));
  guard(code_.test(code_.binary(Op::Or, is_done, code_.value_of(code_.compare(Op::Equal, initialiser, self)))),
        TrapReason::None);
  code_.add(Op::Fence, Kind::Void);
}

/// An instruction that the interpreter has quickened has passed every check of linkage. It leaves alone one that it has
/// fused, and one whose class is still being initialised.
const Field* Parser::named_field(bool is_static, bool writes) {
  const auto* field = expand<Field>(holder().resolved[instruction_->index].load(std::memory_order_acquire));
  if (!is_linked_here()) {
    const bool is_sound = field != nullptr && field->is_static() == is_static && !(writes && field->is_final());
    if (!is_sound) field = own_field_at(method_, bci());
  }
  if (field == nullptr) {
    trap(TrapReason::Unresolved);
  } else if (is_static) {
    require_initialised(*field->holder);
  }
  return code_.block() != nullptr ? field : nullptr;
}

Node* Parser::constant_in(Object* holder, size_t offset, BasicType type, uint8_t stable_depth, bool must_be_set) {
  const uint64_t bits = read_value(holder, offset, type);
  if (bits == 0 && must_be_set) return nullptr;
  if (type != BasicType::Object) return graph_.constant(kind_of(type), static_cast<int64_t>(bits));
  Node* value = graph_.object(from_bits<Object*>(bits));
  value->stable_depth = std::max(value->stable_depth, stable_depth);
  return value;
}

Node* Parser::constant_field(Node* object, const Field& field) {
  if (!object->is_constant() || !object->facts.is_non_null()) return nullptr;
  if (field.is_static() ? !field.holder->is_initialised() : !object->facts.is_instance_of(*field.holder))
    return nullptr;
  if (field.name == "target" && changes_at_safepoints(field)) return call_site_target(object, field);
  const bool is_stable = has_vm_annotation(field, "Ljdk/internal/vm/annotation/Stable;");
  if (!is_stable && !is_trusted(field)) return nullptr;
  if (field.name == "form" && is_in_jdk(field, "java/lang/invoke/MethodHandle")) {
    guard_unchanged(object, field.offset, graph_.object_in(*object)->field<Ref>(field.offset).get());
  }
  const auto depth = static_cast<uint8_t>(is_stable ? field.descriptor.find_first_not_of('[') : 0);
  return constant_in(graph_.object_in(*object), field.offset, field.type(), depth, !is_trusted(field));
}

Aliasing Parser::aliasing_of(const Field& field) const {
  if (changes_at_safepoints(field)) return Aliasing::Raw;
  return !field.is_static() && is_trusted(field) ? Aliasing::Final : Aliasing::Field;
}

void Parser::get_field(bool is_static) {
  const Field* field = named_field(is_static, false);
  if (field == nullptr) return;
  Node* object = is_static ? graph_.object(field->holder->mirror().get()) : pop();
  check_not_null(object);
  take_step(field);
  if (Node* constant = has_stepped_ ? nullptr : constant_field(object, *field)) return push(constant);
  if (!is_static) code_.refine(object, Facts::instance_or_null(*field->holder));
  Node* load =
      code_.make_load(aliasing_of(*field), field->type(), object, nullptr, static_cast<int32_t>(field->offset));
  load->field = field;
  load->is_ordered = field->is_volatile();
  load->facts = declared_facts(*field->holder, field->descriptor);
  push(code_.add(load));
}

void Parser::put_field(bool is_static) {
  const Field* field = named_field(is_static, true);
  if (field == nullptr) return;
  Node* value = code_.narrow(field->type(), pop());
  Node* object = is_static ? graph_.object(field->holder->mirror().get()) : pop();
  check_not_null(object);
  take_step(field);
  Node* store =
      code_.make_store(aliasing_of(*field), field->type(), object, nullptr, static_cast<int32_t>(field->offset), value);
  store->field = field;
  store->is_ordered = field->is_volatile();
  code_.add(store);
  if (field->is_volatile()) code_.add(Op::Fence, Kind::Void, {}, 1);
}

void Parser::check_index(Node* array, Node* index) {
  check_not_null(array);
  Node* length = code_.add(Op::ArrayLength, Kind::Int, {array});
  check(code_.compare(Op::Below, index, length), Routine::MakeIndex, {index, length});
}

void Parser::load_element(BasicType type) {
  Node* index = pop();
  Node* array = pop();
  check_index(array, index);
  if (code_.block() == nullptr) return;
  take_step();
  if (!has_stepped_ && array->stable_depth > 0 && index->is_constant()) {
    const size_t offset = Array::kDataOffset + index->constant * size_of(type);
    if (Node* constant = constant_in(graph_.object_in(*array), offset, type, array->stable_depth - 1, true))
      return push(constant);
  }
  Node* load = code_.make_load(Aliasing::Element, type, array, index, Array::kDataOffset);
  load->facts = element_facts(code_.facts(array), type);
  push(code_.add(load));
}

void Parser::store_element(BasicType type) {
  Node* value = pop();
  Node* index = pop();
  Node* array = pop();
  check_index(array, index);
  if (type == BasicType::Byte) {
    // Booleans and bytes share the instruction.
    const Class* booleans = primitive_class(BasicType::Boolean).array_class;
    if (booleans != nullptr && !code_.facts(value).is_within({0, 1})) {
      const Test is_boolean = code_.compare(Op::Equal, code_.class_of(array), graph_.metadata(*booleans));
      value = code_.select(is_boolean, code_.narrow(BasicType::Boolean, value), value);
    }
  } else if (type == BasicType::Object && !code_.facts(value).is_null()) {
    // Most arrays are exactly of the type that they are declared with.
    const Class* declared = code_.facts(array).type;
    if (declared != nullptr && declared->component != nullptr && may_speculate(TrapReason::Receiver)) {
      guard(code_.compare(Op::Equal, code_.class_of(array), graph_.metadata(*declared)), TrapReason::Receiver);
    }
    // An element of the array fits it.
    if (value->op != Op::Load || value->aliasing != Aliasing::Element || value->input(0) != array) {
      Node* component = code_.load_metadata(code_.class_of(array), offset_in<Class>(&Class::component));
      const Test fits = code_.is_instance(value, component, true);
      // The interpreter takes the step before it throws.
      graph_.is_seeded ? guard(fits, TrapReason::None) : check(fits, Routine::MakeArrayStore, {value});
    }
  }
  take_step();
  code_.add(code_.make_store(Aliasing::Element, type, array, index, Array::kDataOffset, code_.narrow(type, value)));
}

Node* Parser::allocate(const Class& type, Node* length) {
  const int64_t word = graph_.metadata(type)->constant;
  Node* object = length != nullptr ? add_with_state(Op::NewArray, Kind::Ref, {length}, word, state_before())
                                   : add_with_state(Op::New, Kind::Ref, {}, word, state_before());
  object->facts = Facts::exactly(type);
  return object;
}

void Parser::new_object() {
  Class* type = named_class();
  if (type == nullptr) return;
  if (type->is_abstract() || type->kind == gc::ShapeKind::Extended) return trap(TrapReason::None);
  require_initialised(*type);
  push(allocate(*type));
}

/// For an array of two dimensions whose first is a small constant. Returns false for any other.
bool Parser::new_few_rows(const Class& type) {
  Node* count = slots_[top_ - 2];
  if (graph_.is_seeded || !count->is_constant() || !count->facts.is_within({0, kMostUnrolledRows})) return false;
  Node* length = pop();
  pop();
  guard(!code_.compare(Op::Less, length, code_.integer(0)), TrapReason::None);
  Node* rows = allocate(type, count);
  for (int64_t i = 0; i < count->constant; i++) {
    code_.add(code_.make_store(Aliasing::Element, BasicType::Object, rows, code_.integer(i), Array::kDataOffset,
                               allocate(*type.component, length)));
  }
  push(rows);
  return true;
}

void Parser::new_array() {
  const Opcode opcode = instruction_->opcode;
  const Class* type = opcode == Opcode::Newarray
                          ? &primitive_class(classfile::newarray_element_type(instruction_->constant))
                          : named_class();
  if (type == nullptr) return;
  if (opcode == Opcode::Multianewarray) {
    if (instruction_->constant == 2 && new_few_rows(*type)) return;
    top_ -= instruction_->constant;
    code_.store_in_scratch(slots_.subspan(top_, instruction_->constant));
    Node* array = call_routine(Routine::NewMultiArray, Kind::Ref,
                               {graph_.metadata(*type), code_.integer(instruction_->constant)}, state_after(Kind::Ref));
    array->facts = Facts::exactly(*type);
    return push(array);
  }
  if (type->array_class == nullptr) return trap(TrapReason::Unresolved);
  Node* length = pop();
  guard(!code_.compare(Op::Less, length, code_.integer(0)), TrapReason::None);
  push(allocate(*type->array_class, length));
}

bool Parser::is_dereferenced_next() const {
  const classfile::Instruction next = classfile::decode(method_.code().bytecode, instruction_->next_bci());
  if (next.opcode == Opcode::Getfield || next.opcode == Opcode::Arraylength) return true;
  return (next.opcode == Opcode::Invokevirtual || next.opcode == Opcode::Invokeinterface) &&
         holder().pool().member_ref(next.index).descriptor.starts_with("()");
}

void Parser::test_class(bool casts) {
  Node* object = pop();
  const auto* type = expand<Class>(holder().resolved[instruction_->index].load(std::memory_order_acquire));
  if (type == nullptr) {
    // The class is not resolved for as long as only null comes here.
    guard(code_.is_null(object), TrapReason::Unresolved);
    return push(casts ? graph_.null() : code_.integer(0));
  }
  // Null would pass the cast only to fail at the next instruction, and one test can serve both.
  if (casts && is_dereferenced_next() && may_speculate(TrapReason::Exception))
    guard(!code_.is_null(object), TrapReason::Exception);
  const uint32_t passed = type->display_index == Class::kDisplaySize ? passing_class(method_, bci()) : 0;
  const Class* hint = passed != 0 ? &graph_.metadata(*expand<Class>(passed))->metadata<Class>() : nullptr;
  const Test passes = code_.is_instance(object, graph_.metadata(*type), casts, hint);
  if (casts) check(passes, Routine::MakeCast, {object, graph_.metadata(*type)});
  push(casts ? object : code_.value_of(passes));
}

}  // namespace heddle::runtime::jit
