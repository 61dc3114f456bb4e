// New arrays, and copies between those whose types are known. The checks are nodes, which mostly fold, and a leaf moves
// the bytes.

#include "runtime/execution/objects.hpp"
#include "runtime/jit/ir/builder/intrinsics.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr int64_t kMostUnrolledElements = 8;

void copy_bytes(Ref source, uint32_t from, Ref target, uint32_t to, uint32_t count) {
  const uint8_t* in = static_cast<Array*>(source.get())->data<uint8_t>() + from;
  std::memmove(static_cast<Array*>(target.get())->data<uint8_t>() + to, in, count);
}

void copy_any(Ref source, int32_t from, Ref target, int32_t to, int32_t count) {
  copy_elements_unchecked(static_cast<Array*>(source.get()), from, static_cast<Array*>(target.get()), to, count);
}

BasicType access_type(const Class& array) {
  return array.component->basic_type == BasicType::Boolean ? BasicType::Byte : array.component->basic_type;
}

/// The ranges may overlap, so every load comes first.
void copy_one_by_one(Assembly& code, const Class& type, Arguments arguments) {
  const auto index = [&](size_t array, size_t i) {
    return code.binary(Op::Add, arguments[array + 1], code.integer(static_cast<int64_t>(i)));
  };
  std::vector<Node*> values(arguments[4]->constant);
  for (size_t i = 0; i < values.size(); i++)
    values[i] =
        code.add(code.make_load(Aliasing::Element, access_type(type), arguments[0], index(0, i), Array::kDataOffset));
  for (size_t i = 0; i < values.size(); i++)
    code.add(code.make_store(Aliasing::Element, access_type(type), arguments[2], index(2, i), Array::kDataOffset,
                             values[i]));
}

}  // namespace

/// Guards that a value that is declared as an array is not null, and is exactly what it is declared as.
const Class* Intrinsics::exact_array_class(Node* array) {
  const Class* type = code_.facts(array).type;
  if (type == nullptr || !type->is_array() || !parser_.may_speculate(TrapReason::Intrinsic)) return nullptr;
  parser_.guard(!code_.is_null(array), TrapReason::Intrinsic);
  parser_.guard(code_.compare(Op::Equal, code_.class_of(array), graph_.metadata(*type)), TrapReason::Intrinsic);
  return type;
}

void Intrinsics::call_copy(const Class& type, Arguments arguments) {
  if (arguments[4]->is_constant() && arguments[4]->facts.is_within({0, kMostUnrolledElements})) {
    return copy_one_by_one(code_, type, arguments);
  }
  const auto function = reinterpret_cast<int64_t>(type.element_shift == 0 ? reinterpret_cast<void*>(copy_bytes)
                                                                          : reinterpret_cast<void*>(copy_any));
  Node* call = graph_.make_node(Op::CallLeaf, Kind::Void, arguments, function);
  call->type = access_type(type);
  code_.add(call);
}

bool Intrinsics::copy_elements() {
  // Unless the other array is of the same type, the copy throws.
  const Class* type = code_.facts(arguments_[0]).type;
  if (type == nullptr || !type->is_array()) type = code_.facts(arguments_[2]).type;
  if (type == nullptr || !type->is_array() || !type->component->is_primitive()) return false;
  // One long copy anywhere in a program is enough to fail a guard in the library's strings.
  Exits others;
  const auto require = [&](Test passes) {
    if (parser_.may_speculate(TrapReason::Intrinsic)) return parser_.guard(passes, TrapReason::Intrinsic);
    const auto [passed, failed] = code_.fork(passes, 0.999F);
    if (failed != nullptr) others.push_back({failed, nullptr});
    code_.go_on(passed);
  };
  Node* count = arguments_[4];
  require(code_.compare(Op::Below, count, code_.integer((kCopyChunkBytes >> type->element_shift) + 1)));
  for (const size_t array : {0, 2}) {
    Node* start = arguments_[array + 1];
    require(!code_.is_null(arguments_[array]));
    require(code_.compare(Op::Equal, code_.class_of(arguments_[array]), graph_.metadata(*type)));
    require(!code_.compare(Op::Less, start, code_.integer(0)));
    require(!code_.compare(Op::Below, code_.add(Op::ArrayLength, Kind::Int, {arguments_[array]}),
                           code_.binary(Op::Add, start, count)));
  }
  if (code_.block() != nullptr) call_copy(*type, arguments_);
  give(nullptr);
  code_.merge(others);
  if (code_.block() != nullptr) parser_.call(graph_.metadata(target_), arguments_, exits_);
  return true;
}

bool Intrinsics::new_array() {
  if (!parser_.may_speculate(TrapReason::Intrinsic)) return false;
  Node* length = arguments_[1];
  parser_.guard(!code_.compare(Op::Less, length, code_.integer(0)), TrapReason::Intrinsic);
  const Class* component = constant_class(arguments_[0]);
  if (component != nullptr && component->array_class != nullptr)
    return give(parser_.allocate(*component->array_class, length));
  parser_.guard(!code_.is_null(arguments_[0]), TrapReason::Intrinsic);
  Node* type =
      code_.load(Aliasing::Private, BasicType::Int, class_in(arguments_[0]), offset_in<Class>(&Class::array_class));
  parser_.guard(code_.test(type), TrapReason::Intrinsic);
  Node* array = parser_.call_routine(Routine::NewArray, Kind::Ref, {type, length}, parser_.state_before());
  array->facts.min = 1;
  return give(array);
}

bool Intrinsics::clone_array() {
  const Class* type = exact_array_class(arguments_[0]);
  if (type == nullptr) return false;
  Node* length = code_.add(Op::ArrayLength, Kind::Int, {arguments_[0]});
  parser_.guard(code_.compare(Op::Less, length, code_.integer((kCopyChunkBytes >> type->element_shift) + 1)),
                TrapReason::Intrinsic);
  Node* copy = parser_.allocate(*type, length);
  call_copy(*type, std::array{arguments_[0], code_.integer(0), copy, code_.integer(0), length});
  return give(copy);
}

}  // namespace heddle::runtime::jit
