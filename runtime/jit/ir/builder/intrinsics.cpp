#include "runtime/jit/ir/builder/intrinsics.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/interpreter/watching.hpp"
#include "runtime/jit/bulk/operations.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

constinit KnownOffset mirror_class{"java/lang/Class", "vmClass"};
constinit KnownOffset reference_referent{"java/lang/ref/Reference", "referent"};

constexpr uint32_t kMostClonedBytes = 128;

struct NamedOp {
  std::string_view name;
  Op op;
};

}  // namespace

/// Whether what replaces the method would take the steps that it does.
bool Intrinsics::takes_same_steps() const {
  if (!target_.is_interpreted()) {
    return !parser_.is_watched_native(target_) || step_of_native(target_)->place == WatchedSite::Place::Address;
  }
  return is("valueOf") || (is_inert(target_) && !is("isCompileConstant"));
}

bool Intrinsics::expand() {
  if (!target_.holder->loader->is_boot() || (graph_.is_seeded && !takes_same_steps())) return false;
  const std::string_view holder = target_.holder->name;
  if (holder == "jdk/internal/misc/Unsafe") return expand_unsafe();
  if (holder == "java/lang/Object") return expand_object();
  if (holder == "java/lang/Class") return expand_class();
  if (holder == "java/lang/Math" || holder == "java/lang/StrictMath") return expand_math();
  const Class* super = target_.holder->super;
  if (super != nullptr && super->name == "java/lang/Number" && holder.starts_with("java/lang/")) return expand_number();
  return expand_system() || attempt_in_leaf();
}

bool Intrinsics::expand_number() {
  if (!target_.is_static() || arguments_.empty()) return false;
  Node* a = arguments_[0];
  if (is("floatToRawIntBits") || is("doubleToRawLongBits")) return give(code_.as_bits(a));
  if (is("intBitsToFloat") || is("longBitsToDouble")) return give(code_.from_bits(kind_of(target_.result), a));
  if (is("valueOf") && arguments_.size() == 1 && a->kind != Kind::Ref) return expand_boxing();
  if (target_.holder->name != "java/lang/Integer" && target_.holder->name != "java/lang/Long") return false;
  constexpr NamedOp kUnary[] = {{"bitCount", Op::BitCount},
                                {"numberOfLeadingZeros", Op::LeadingZeros},
                                {"numberOfTrailingZeros", Op::TrailingZeros},
                                {"reverseBytes", Op::ReverseBytes}};
  for (const auto& [name, op] : kUnary) {
    if (is(name)) return give(code_.add(op, kind_of(target_.result), {a}));
  }
  if (is("compare")) return give(code_.add(Op::Order, Kind::Int, {a, arguments_[1]}));
  if (is("rotateRight")) return give(code_.binary(Op::RotateRight, a, arguments_[1]));
  return is("rotateLeft") && give(code_.binary(Op::RotateRight, a, code_.unary(Op::Neg, arguments_[1])));
}

/// Inlines `valueOf`, and notes what the box holds, whichever way it came, so that unboxing it costs nothing.
bool Intrinsics::expand_boxing() {
  if (!parser_.should_inline(target_)) return false;
  Exits boxes;
  parser_.inline_call(target_, arguments_, boxes);
  Node* box = code_.merge(boxes);
  if (box == nullptr) return true;
  const Field& value = *target_.holder->declared_field("value");
  if (size_of(value.type()) >= sizeof(int32_t)) code_.note_final(box, value, arguments_[0]);
  code_.refine(box, Facts::exactly(*target_.holder));
  return give(box);
}

bool Intrinsics::expand_math() {
  if (arguments_.empty() || !target_.is_static()) return false;
  Node* a = arguments_.front();
  Node* b = arguments_.back();
  if (is_real(a->kind)) {
    constexpr NamedOp kUnary[] = {
        {"sqrt", Op::Sqrt}, {"floor", Op::Floor}, {"ceil", Op::Ceiling}, {"rint", Op::Nearest}};
    for (const auto& [name, op] : kUnary) {
      if (is(name)) return give(code_.unary(op, a));
    }
    if (is("abs")) return give(code_.unary(Op::Abs, a));
    // As the replacement in the table of natives does it.
    if (is("pow") && target_.is_leaf && b->is(std::bit_cast<int64_t>(2.0))) return give(code_.binary(Op::Mul, a, a));
    return is("fma") && give(code_.add(Op::MultiplyAdd, a->kind, {a, arguments_[1], b}));
  }
  if (is("multiplyHigh")) return give(code_.binary(Op::MulHigh, a, b));
  if (is("abs"))
    return give(code_.select(code_.compare(Op::Less, a, graph_.constant(a->kind, 0)), code_.unary(Op::Neg, a), a));
  if (!is("min") && !is("max")) return false;
  const Facts left = code_.facts(a);
  const Facts right = code_.facts(b);
  const Test is_less = code_.compare(Op::Less, a, b);
  Node* chosen = code_.select(is("min") ? is_less : !is_less, a, b);
  const auto pick = [&](int64_t x, int64_t y) { return is("min") ? std::min(x, y) : std::max(x, y); };
  code_.refine(chosen, {pick(left.min, right.min), pick(left.max, right.max)});
  return give(chosen);
}

bool Intrinsics::identity_hash(Node* object) {
  Node* hash = code_.load(Aliasing::Raw, BasicType::Int, object, offsetof(Object, identity_hash));
  const auto [has_one, has_none] = code_.fork(code_.test(hash), 0.99F);
  code_.go_on(has_one);
  give(hash);
  code_.go_on(has_none);
  return false;
}

/// Field by field, so that escape analysis sees through it. The object is taken to be just what it is declared as.
bool Intrinsics::clone_instance() {
  Node* original = arguments_[0];
  const Class* type = code_.facts(original).type;
  const auto is_cloneable = [](const InterfaceEntry& entry) { return entry.interface->name == "java/lang/Cloneable"; };
  if (type == nullptr || type->kind != gc::ShapeKind::Instance || !type->is_initialised() || type->is_abstract() ||
      type->has_finalizer || type->instance_size > kMostClonedBytes ||
      std::ranges::none_of(type->all_interfaces, is_cloneable) ||
      (!code_.facts(original).is_exact && !parser_.may_speculate(TrapReason::Intrinsic))) {
    return false;
  }
  parser_.guard(code_.compare(Op::Equal, code_.class_of(original), graph_.metadata(*type)), TrapReason::Intrinsic);
  Node* copy = parser_.allocate(*type);
  for (const Class* holder = type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (field.is_static()) continue;
      const Aliasing aliasing = parser_.aliasing_of(field);
      const auto offset = static_cast<int32_t>(field.offset);
      Node* load = code_.make_load(aliasing, field.type(), original, nullptr, offset);
      load->field = &field;
      Node* store = code_.make_store(aliasing, field.type(), copy, nullptr, offset, code_.add(load));
      store->field = &field;
      code_.add(store);
    }
  }
  return give(copy);
}

bool Intrinsics::expand_object() {
  if (is("hashCode")) return identity_hash(arguments_[0]);
  if (is("clone")) return clone_array() || (!graph_.is_seeded && clone_instance());
  if (is("getClass")) {
    Node* mirror = graph_.make_node(Op::MirrorOf, Kind::Ref, {code_.class_of(arguments_[0])});
    mirror->facts = Facts::exactly(class_class.loaded());
    mirror = code_.add(mirror);
    // The class may have been read long before, and only the object keeps it loaded.
    if (!mirror->is_constant()) code_.add(Op::KeepAlive, Kind::Void, {arguments_[0]});
    return give(mirror);
  }
  if (!target_.is_constructor()) return false;
  Node* object = arguments_[0];
  const Facts& known = code_.facts(object);
  const Test has_finalizer =
      code_.test(known.is_exact ? code_.integer(known.type->has_finalizer ? 1 : 0)
                                : code_.load(Aliasing::Private, BasicType::Boolean, code_.class_of(object),
                                             offset_in<Class>(&Class::has_finalizer)));
  if (!known.is_exact && parser_.may_speculate(TrapReason::Intrinsic)) {
    parser_.guard(!has_finalizer, TrapReason::Intrinsic);
    return give(nullptr);
  }
  const auto [registers, plain] = code_.fork(has_finalizer, 0.01F);
  code_.go_on(registers);
  parser_.call_routine(Routine::RegisterFinalizer, Kind::Void, {object}, parser_.state_after(Kind::Void));
  give(nullptr);
  code_.go_on(plain);
  return give(nullptr);
}

Class* Intrinsics::constant_class(Node* mirror) const {
  return mirror->is_constant() && mirror->facts.type == &class_class.loaded()
             ? &mirrored_class(graph_.object_in(*mirror))
             : nullptr;
}

Node* Intrinsics::class_in(Node* mirror) {
  if (const Class* type = constant_class(mirror)) return graph_.metadata(*type);
  if (mirror->op == Op::MirrorOf) return mirror->input(0);
  // Raw, so that it is not kept over a poll, at which the class might be unloaded.
  return code_.load(Aliasing::Raw, BasicType::Int, mirror, static_cast<int32_t>(mirror_class.offset()));
}

bool Intrinsics::expand_class() {
  if (target_.is_static()) return false;
  if (is("isInstance")) return give(code_.value_of(code_.is_instance(arguments_[1], class_in(arguments_[0]), false)));
  const Class* type = constant_class(arguments_[0]);
  if (is("isArray") && type == nullptr) {
    return give(
        code_.value_of(code_.test(code_.load_metadata(class_in(arguments_[0]), offset_in<Class>(&Class::component)))));
  }
  if (type == nullptr) return false;
  const auto answer = [&](bool truth) { return give(code_.integer(truth ? 1 : 0)); };
  if (is("isArray")) return answer(type->is_array());
  if (is("isPrimitive")) return answer(type->is_primitive());
  if (is("isInterface")) return answer(type->is_interface());
  if (is("getComponentType"))
    return give(type->component != nullptr ? graph_.object(type->component->mirror().get()) : graph_.null());
  const Class* other = is("isAssignableFrom") ? constant_class(arguments_[1]) : nullptr;
  return other != nullptr && answer(other->is_subtype_of(*type));
}

bool Intrinsics::expand_system() {
  const std::string_view holder = target_.holder->name;
  if (holder == "java/lang/Thread" && (is("currentThread") || is("currentCarrierThread"))) {
    Node* thread =
        code_.make_load(Aliasing::Final, BasicType::Object, graph_.context(), nullptr, context_to(&Thread::object));
    thread->facts = Facts::instance_or_null(*target_.holder);
    thread->facts.min = 1;
    return give(code_.add(thread));
  }
  if (holder == "java/lang/System" && is("arraycopy")) return copy_elements();
  if (holder == "java/lang/System" && is("identityHashCode")) {
    return code_.facts(arguments_[0]).is_non_null() && identity_hash(arguments_[0]);
  }
  if (holder == "java/lang/ref/Reference" && is("reachabilityFence")) {
    if (!arguments_[0]->is_constant()) code_.add(Op::KeepAlive, Kind::Void, {arguments_[0]});
    return give(nullptr);
  }
  if (holder == "java/lang/invoke/MethodHandleImpl") {
    if (is("isCompileConstant")) return give(code_.integer(arguments_[0]->is_constant() ? 1 : 0));
    return is("profileBoolean") && give(arguments_[0]);
  }
  if (holder == "java/lang/reflect/Array" && is("newArray")) return new_array();
  if (holder.starts_with("java/lang/ref/") && is("refersTo0")) {
    Node* referent =
        code_.load(Aliasing::Raw, BasicType::Object, arguments_[0], static_cast<int32_t>(reference_referent.offset()));
    return give(code_.value_of(code_.compare(Op::Equal, referent, arguments_[1])));
  }
  if (holder == "jdk/internal/reflect/Reflection" && is("getCallerClass")) {
    // The VM's walk skips the frames of reflection and method handles, so those are left to it.
    const Method* caller = parser_.caller_ != nullptr ? &parser_.caller_->method_ : nullptr;
    return caller != nullptr && parser_.method_.is_caller_sensitive && !caller->is_hidden &&
           caller->holder->name != "java/lang/reflect/Method" &&
           !caller->holder->name.starts_with("jdk/internal/reflect/") &&
           give(graph_.object(caller->holder->mirror().get()));
  }
  return false;
}

/// JDK 17 leaves it to `implMultiplyToLen` to make the array for the product, if it is given none.
Node* Intrinsics::product_array() {
  Node* size = code_.binary(Op::Add, arguments_[1], arguments_[3]);
  parser_.guard(!code_.compare(Op::Less, size, code_.integer(0)), TrapReason::None);
  Exits arrays;
  const auto [has_none, has_one] = code_.fork(code_.is_null(arguments_[4]), 0.5F);
  code_.go_on(has_none);
  code_.suspend_to(arrays, parser_.allocate(*primitive_class(BasicType::Int).array_class, size));
  code_.go_on(has_one);
  code_.suspend_to(arrays, arguments_[4]);
  return code_.merge(arrays);
}

bool Intrinsics::attempt_in_leaf() {
  const BulkOperation* operation = find_bulk_operation(target_);
  if (operation == nullptr) return false;
  std::vector<Node*> bits;
  for (Node* argument : arguments_) bits.push_back(code_.as_bits(argument));
  if (is("implMultiplyToLen")) bits.back() = product_array();
  if (code_.block() == nullptr) return true;
  Node* outcome = code_.call_leaf(operation->attempt, Kind::Long, bits, operation->writes);
  const Test succeeded = !code_.compare(Op::Less, outcome, graph_.constant(Kind::Long, 0));
  Block* declined = nullptr;
  if (parser_.may_speculate(TrapReason::Intrinsic)) {
    parser_.guard(succeeded, TrapReason::Intrinsic);
  } else {
    const auto sides = code_.fork(succeeded, 0.99F);
    code_.go_on(sides.first);
    declined = sides.second;
  }
  if (target_.result == BasicType::Object) {
    give(*std::find_if(bits.rbegin(), bits.rend(), [](const Node* value) { return value->kind == Kind::Ref; }));
  } else {
    give(target_.result != BasicType::Void ? code_.convert(Kind::Int, outcome) : nullptr);
  }
  code_.go_on(declined);
  return declined == nullptr;
}

}  // namespace heddle::runtime::jit
