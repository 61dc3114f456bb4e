#include "runtime/execution/values.hpp"

#include "gc/barrier.hpp"

namespace heddle::runtime {

uint64_t read_value(Object* object, size_t offset, BasicType type) {
  switch (size_of(type)) {
    case 1: return narrow(type == BasicType::Boolean ? BasicType::Byte : type, object->field<uint8_t>(offset));
    case 2: return narrow(type, object->field<uint16_t>(offset));
    case 4: return object->field<uint32_t>(offset);
    default: return object->field<uint64_t>(offset);
  }
}

void write_value(Object* object, size_t offset, BasicType type, uint64_t bits) {
  if (type == BasicType::Object) return gc::write_ref(object, &object->field<Ref>(offset), Ref::from_bits(bits));
  switch (size_of(type)) {
    case 1: object->field<uint8_t>(offset) = narrow(type, bits); break;
    case 2: object->field<uint16_t>(offset) = bits; break;
    case 4: object->field<uint32_t>(offset) = bits; break;
    default: object->field<uint64_t>(offset) = bits; break;
  }
}

uint64_t narrow(BasicType type, uint64_t bits) {
  switch (type) {
    case BasicType::Boolean: return bits & 1;
    case BasicType::Byte: return to_bits(static_cast<int8_t>(bits));
    case BasicType::Char: return to_bits(static_cast<char16_t>(bits));
    case BasicType::Short: return to_bits(static_cast<int16_t>(bits));
    default: return bits;
  }
}

}  // namespace heddle::runtime
