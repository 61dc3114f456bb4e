#include "runtime/classfile/verification/typing_rules.hpp"

#include "runtime/classfile/names.hpp"

namespace heddle::classfile {
namespace {

constexpr const char* kBadOperand = "Bad type on operand stack";
constexpr const char* kBadLocal = "Bad local variable type";
constexpr const char* kAnyReference = "reference type";

bool is_array_access(Opcode opcode) {
  return (opcode >= Opcode::Iaload && opcode <= Opcode::Saload) ||
         (opcode >= Opcode::Iastore && opcode <= Opcode::Sastore);
}

/// An array instruction's mnemonic starts with the initial of its element type.
BasicType array_element(const OpcodeInfo& opcode) {
  constexpr std::string_view kInitials = "ilfdabcs";
  return BasicType{"IJFDLBCS"[kInitials.find(opcode.mnemonic.front())]};
}

}  // namespace

TypingRules::TypingRules(const ClassFile& file, const Member& method, TypeTable& types)
    : file_(file), method_(method), types_(types) {}

Frame TypingRules::entry_frame() {
  Frame frame(*method_.code);
  frame.this_uninitialized = method_.name == kConstructorName && file_.name != kObjectName;
  size_t next =
      method_.is_static() ? 0 : frame.store(0, frame.this_uninitialized ? kUninitializedThis : types_.current());
  for (const std::string_view parameter : parameters(method_.descriptor)) {
    next = frame.store(next, types_.of_descriptor(parameter));
  }
  return frame;
}

Type TypingRules::merge_on_stack(Type a, Type b) {
  const Type merged = types_.merge(a, b);
  if (merged == kTop) mismatch("Mismatched stack types", b, types_.describe(a));
  return merged;
}

Type TypingRules::caught_type(const ExceptionHandler& handler) {
  return handler.catch_type == 0 ? types_.throwable() : types_.of_class_constant(handler.catch_type);
}

void TypingRules::execute(const Instruction& instruction, Frame& frame) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (is_local_load(instruction.opcode)) return load_local(instruction, frame);
  if (is_invoke(instruction.opcode)) return invoke(instruction, frame);
  if (is_local_store(instruction.opcode)) return store_local(instruction, frame);
  if (is_stack_shuffle(instruction.opcode)) return shuffle(opcode, frame);
  if (is_array_access(instruction.opcode)) return access_array(opcode, frame);
  if (opcode.flow == Flow::Return) return return_from_method(opcode, frame);

  switch (instruction.opcode) {
    case Opcode::AconstNull: frame.push(kNull); break;
    case Opcode::Ldc:
    case Opcode::LdcW:
    case Opcode::Ldc2W: frame.push(types_.of_descriptor(file_.pool.loadable_descriptor(instruction.index))); break;
    case Opcode::Iinc: require_assignable(frame.locals[instruction.index], kInt, kBadLocal); break;
    case Opcode::Getstatic:
    case Opcode::Putstatic:
    case Opcode::Getfield:
    case Opcode::Putfield: access_field(instruction, frame); break;
    case Opcode::New: frame.push(Type(Type::Kind::Uninitialized, instruction.bci)); break;
    case Opcode::Newarray:
      pop(frame, kInt);
      frame.push(types_.primitive_array(newarray_element_type(instruction.constant)));
      break;
    case Opcode::Anewarray:
      pop(frame, kInt);
      frame.push(types_.array_of(types_.of_class_constant(instruction.index)));
      break;
    case Opcode::Multianewarray:
      for (int i = 0; i < instruction.constant; ++i) pop(frame, kInt);
      frame.push(types_.of_class_constant(instruction.index));
      break;
    case Opcode::Arraylength:
      pop_array(frame, BasicType::Void);
      frame.push(kInt);
      break;
    case Opcode::Athrow: pop(frame, types_.throwable()); break;
    case Opcode::Checkcast:
    case Opcode::Instanceof:
      pop(frame, types_.object());
      frame.push(instruction.opcode == Opcode::Checkcast ? types_.of_class_constant(instruction.index) : kInt);
      break;
    default:
      for (size_t i = opcode.pops.size(); i > 0; --i) pop_code(frame, opcode.pops[i - 1]);
      for (const char code : opcode.pushes) frame.push(Type::of(code));
      break;
  }
}

void TypingRules::mismatch(const char* problem, Type found, std::string expected) const {
  throw Violation(problem, types_.describe(found), std::move(expected));
}

Type TypingRules::pop(Frame& frame, Type expected) {
  if (expected.is_wide()) require_assignable(frame.pop_slot(), expected.high_half(), kBadOperand);
  const Type found = frame.pop_slot();
  require_assignable(found, expected, kBadOperand);
  return found;
}

Type TypingRules::pop_code(Frame& frame, char code) {
  if (code != 'A') return pop(frame, Type::of(code));
  const Type found = frame.pop_slot();
  if (!found.is_reference()) mismatch(kBadOperand, found, kAnyReference);
  return found;
}

Type TypingRules::pop_array(Frame& frame, BasicType element) {
  const Type array = frame.pop_slot();
  if (array == kNull) return array;
  const BasicType found = types_.element_kind(array);
  if (element == BasicType::Void) {
    if (found == BasicType::Void) mismatch(kBadOperand, array, "array type");
  } else if (found != element && !(found == BasicType::Boolean && element == BasicType::Byte)) {
    const Type expected =
        element == BasicType::Object ? types_.array_of(types_.object()) : types_.primitive_array(element);
    mismatch(kBadOperand, array, types_.describe(expected));
  }
  return array;
}

void TypingRules::load_local(const Instruction& instruction, Frame& frame) {
  const char code = info(instruction.opcode).pushes.front();
  const Type found = frame.locals[instruction.index];
  if (code != 'A') {
    require_assignable(found, Type::of(code), kBadLocal);
    if (found.is_wide()) require_assignable(frame.locals[instruction.index + 1], found.high_half(), kBadLocal);
  } else if (!found.is_reference()) {
    mismatch(kBadLocal, found, kAnyReference);
  }
  frame.push(found);
}

void TypingRules::store_local(const Instruction& instruction, Frame& frame) {
  const char code = info(instruction.opcode).pops.front();
  const bool is_address = code == 'A' && frame.top(1).front().kind() == Type::Kind::ReturnAddress;
  frame.store(instruction.index, is_address ? frame.pop_slot() : pop_code(frame, code));
}

void TypingRules::shuffle(const OpcodeInfo& opcode, Frame& frame) {
  // The slots are cut below the deepest one, and below the group that is copied or swapped. Neither cut may split a
  // long or a double.
  const std::span<const Type> slots = frame.top(opcode.popped_slots);
  const size_t group = opcode.pushes.empty() ? 0 : opcode.pushes.front() - '0';
  for (size_t i = 0; i < slots.size(); ++i) {
    if (slots[i] == kTop || (slots[i].is_high_half() && (i == 0 || i == group))) {
      mismatch(kBadOperand, slots[i], "category1 type");
    }
  }
  frame.shuffle(opcode);
}

void TypingRules::access_array(const OpcodeInfo& opcode, Frame& frame) {
  const BasicType element = array_element(opcode);
  const bool stores = opcode.pushes.empty();
  const Type value = element == BasicType::Object ? types_.object() : Type::of(static_cast<char>(element));
  if (stores) pop(frame, value);
  pop(frame, kInt);
  const Type array = pop_array(frame, element);
  if (stores) return;
  if (element == BasicType::Object) {
    frame.push(array == kNull ? kNull : types_.component(array));
  } else {
    frame.push(value);
  }
}

void TypingRules::return_from_method(const OpcodeInfo& opcode, Frame& frame) {
  const std::string_view result = return_descriptor(method_.descriptor);
  const bool is_void = basic_type(result) == BasicType::Void;
  if (opcode.pops.empty()) {
    if (!is_void) violate("Method expects a return value");
    if (frame.this_uninitialized && method_.name == kConstructorName) {
      violate("Constructor must call super() or this() before return");
    }
    return;
  }
  const Type found = pop_code(frame, opcode.pops.front());
  if (is_void) violate("Method does not expect a return value");
  require_assignable(found, types_.of_descriptor(result), "Bad return type");
}

}  // namespace heddle::classfile
