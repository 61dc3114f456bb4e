#include "runtime/execution/boxing.hpp"

#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"

namespace heddle::runtime {
namespace {

struct Wrapper {
  constexpr Wrapper(BasicType type, std::string_view name) : type(type), known(name), value(name, "value") {}

  BasicType type;
  KnownClass known;
  KnownOffset value;
};

constinit Wrapper wrappers[] = {
    {BasicType::Int, "java/lang/Integer"},     {BasicType::Long, "java/lang/Long"},
    {BasicType::Boolean, "java/lang/Boolean"}, {BasicType::Double, "java/lang/Double"},
    {BasicType::Char, "java/lang/Character"},  {BasicType::Float, "java/lang/Float"},
    {BasicType::Byte, "java/lang/Byte"},       {BasicType::Short, "java/lang/Short"},
};

template <typename To>
uint64_t convert(Primitive value) {
  switch (value.type) {
    case BasicType::Long: return to_bits(static_cast<To>(from_bits<int64_t>(value.bits)));
    case BasicType::Float: return to_bits(static_cast<To>(from_bits<float>(value.bits)));
    default: return to_bits(static_cast<To>(from_bits<int32_t>(value.bits)));
  }
}

}  // namespace

Object* box(Thread& thread, BasicType type, uint64_t bits) {
  for (Wrapper& wrapper : wrappers) {
    if (wrapper.type != type) continue;
    Object* object = allocate_instance(thread, wrapper.known.get(thread));
    write_value(object, wrapper.value.offset(), type, bits);
    return object;
  }
  return type == BasicType::Void ? nullptr : from_bits<Object*>(bits);
}

std::optional<Primitive> unbox(Object* object) {
  for (Wrapper& wrapper : wrappers) {
    if (!wrapper.known.is_instance(object)) continue;
    return Primitive{wrapper.type, read_value(object, wrapper.value.offset(), wrapper.type)};
  }
  return std::nullopt;
}

std::optional<uint64_t> widen(Primitive value, BasicType to) {
  if (value.type == to) return value.bits;
  // Each type widens to those after it, and char to the same ones as short.
  constexpr std::string_view kOrder = "BSIJFD";
  const size_t from_rank = kOrder.find(value.type == BasicType::Char ? 'S' : static_cast<char>(value.type));
  const size_t to_rank = kOrder.find(static_cast<char>(to));
  if (to_rank == std::string_view::npos || from_rank >= to_rank) return std::nullopt;
  switch (to) {
    case BasicType::Long: return convert<int64_t>(value);
    case BasicType::Float: return convert<float>(value);
    case BasicType::Double: return convert<double>(value);
    default: return value.bits;
  }
}

}  // namespace heddle::runtime
