// Unsafe, on which VarHandles and java.util.concurrent rest.

#include "runtime/jit/ir/builder/intrinsics.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr std::pair<std::string_view, BasicType> kTypes[] = {
    {"Reference", BasicType::Object}, {"Int", BasicType::Int},     {"Long", BasicType::Long},
    {"Boolean", BasicType::Boolean},  {"Byte", BasicType::Byte},   {"Char", BasicType::Char},
    {"Short", BasicType::Short},      {"Float", BasicType::Float}, {"Double", BasicType::Double},
};

}  // namespace

bool Intrinsics::expand_unsafe() {
  if (is("allocateInstance")) {
    const Class* type = constant_class(arguments_[1]);
    const bool is_plain =
        type != nullptr && type->is_initialised() && !type->is_abstract() && type->kind == gc::ShapeKind::Instance;
    return is_plain && give(parser_.allocate(*type));
  }
  if (is("fullFence") || is("loadFence") || is("storeFence") || is("storeStoreFence")) {
    // Stores stay in their order anyway.
    if (!target_.name.starts_with("store")) code_.add(Op::Fence, Kind::Void, {}, is("fullFence") ? 1 : 0);
    return give(nullptr);
  }
  // The VM binds the accessors, named by a verb, a type and a mode. The rest are Java code that calls those. Of that,
  // an unaligned access in the processor's own byte order is one instruction too.
  const bool is_unaligned =
      target_.name.ends_with("Unaligned") && target_.descriptor.find("Z)") == std::string_view::npos;
  if ((!target_.is_leaf && !is_unaligned) || !target_.descriptor.starts_with("(Ljava/lang/Object;J")) return false;
  for (const auto& [name, type] : kTypes) {
    const size_t at = target_.name.find(name);
    if (at != std::string_view::npos)
      return access_memory(target_.name.substr(0, at), type, target_.name.substr(at + name.size()));
  }
  return false;
}

bool Intrinsics::access_memory(std::string_view verb, BasicType type, std::string_view mode) {
  const Op op = verb == "get"                  ? Op::Load
                : verb == "put"                ? Op::Store
                : verb == "getAndSet"          ? Op::Exchange
                : verb == "getAndAdd"          ? Op::FetchAndAdd
                : verb == "compareAndExchange" ? Op::CompareAndExchange
                                               : Op::CompareAndSet;
  if (op == Op::CompareAndSet && !verb.ends_with("ompareAndSet")) return false;
  parser_.take_native_step(target_, arguments_);
  Node* base = arguments_[1];
  Node* offset = arguments_[2];
  const bool is_ordered = !mode.empty() && mode != "Unaligned";
  if (op == Op::Load) {
    Node* load = code_.make_load(Aliasing::Raw, type == BasicType::Boolean ? BasicType::Byte : type, base, offset, 0);
    load->is_ordered = is_ordered;
    Node* value = code_.add(load);
    return give(type == BasicType::Boolean ? code_.value_of(code_.test(value)) : value);
  }
  if (op == Op::Store) {
    code_.add(code_.make_store(Aliasing::Raw, type, base, offset, 0, arguments_[3]));
    if (mode == "Volatile") code_.add(Op::Fence, Kind::Void, {}, 1);
    return give(nullptr);
  }
  Node* update = graph_.make_node(op, kind_of(target_.result), arguments_.subspan(1));
  update->type = type;
  update->needs_barrier = type == BasicType::Object;
  update->facts = Facts::any(target_.result);
  return give(code_.add(update));
}

}  // namespace heddle::runtime::jit
