// New arrays, and copies between those whose types are known. The checks are nodes, which mostly fold, and a leaf moves
// the bytes.

#include "runtime/execution/objects.hpp"
#include "runtime/jit/ir/builder/intrinsics.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

void copy_bytes(Ref source, uint32_t from, Ref target, uint32_t to, uint32_t count) {
  const uint8_t* in = static_cast<Array*>(source.get())->data<uint8_t>() + from;
  std::memmove(static_cast<Array*>(target.get())->data<uint8_t>() + to, in, count);
}

void copy_any(Ref source, int32_t from, Ref target, int32_t to, int32_t count) {
  copy_elements_unchecked(static_cast<Array*>(source.get()), from, static_cast<Array*>(target.get()), to, count);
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
  const auto function = reinterpret_cast<int64_t>(type.element_shift == 0 ? reinterpret_cast<void*>(copy_bytes)
                                                                          : reinterpret_cast<void*>(copy_any));
  Node* call = graph_.make_node(Op::CallLeaf, Kind::Void, arguments, function);
  call->type = type.component->basic_type == BasicType::Boolean ? BasicType::Byte : type.component->basic_type;
  code_.add(call);
}

bool Intrinsics::copy_elements() {
  // Unless the other array is of the same type, the copy throws.
  const Class* type = code_.facts(arguments_[0]).type;
  if (type == nullptr || !type->is_array()) type = code_.facts(arguments_[2]).type;
  if (type == nullptr || !type->is_array() || !type->component->is_primitive() ||
      !parser_.may_speculate(TrapReason::Intrinsic))
    return false;
  Node* count = arguments_[4];
  const auto require = [&](Test passes) { parser_.guard(passes, TrapReason::Intrinsic); };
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
  return give(nullptr);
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
