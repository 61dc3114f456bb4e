// The part of `TypingRules` for instructions that name a field or a method.

#include <algorithm>

#include "runtime/classfile/names.hpp"
#include "runtime/classfile/verification/typing_rules.hpp"

namespace heddle::classfile {

void TypingRules::access_field(const Instruction& instruction, Frame& frame) {
  const MemberRef field = file_.pool.member_ref(instruction.index);
  const Type value = types_.of_descriptor(field.descriptor);
  const bool stores = instruction.opcode == Opcode::Putfield || instruction.opcode == Opcode::Putstatic;
  if (stores) pop(frame, value);
  // A constructor may set its own class's fields before it calls the superclass's.
  if (instruction.opcode == Opcode::Putfield && frame.top(1).front() == kUninitializedThis && declares_field(field)) {
    frame.pop_slot();
  } else if (instruction.opcode == Opcode::Putfield || instruction.opcode == Opcode::Getfield) {
    check_protected_access(pop(frame, types_.of_class_constant(field.class_index)), field);
  }
  if (!stores) frame.push(value);
}

bool TypingRules::declares_field(const MemberRef& field) const {
  return file_.pool.class_name(field.class_index) == file_.name &&
         std::any_of(file_.fields.begin(), file_.fields.end(),
                     [&](const Member& own) { return own.name == field.name && own.descriptor == field.descriptor; });
}

void TypingRules::invoke(const Instruction& instruction, Frame& frame) {
  // For `invokedynamic`, `class_index` is a bootstrap method's, and is not used.
  const MemberRef method = file_.pool.member_ref(instruction.index);
  arguments_.clear();
  for (const std::string_view parameter : parameters(method.descriptor))
    arguments_.push_back(types_.of_descriptor(parameter));
  for (size_t i = arguments_.size(); i > 0; --i) pop(frame, arguments_[i - 1]);

  if (method.name == kConstructorName) {
    construct(method, frame);
  } else if (instruction.opcode == Opcode::Invokespecial) {
    check_special_owner(instruction, method.class_index);
    pop(frame, types_.current());
  } else if (instruction.opcode == Opcode::Invokevirtual) {
    check_protected_access(pop(frame, types_.of_class_constant(method.class_index)), method);
  } else if (instruction.opcode == Opcode::Invokeinterface) {
    pop(frame, types_.of_class_constant(method.class_index));
  }

  const std::string_view result = return_descriptor(method.descriptor);
  if (basic_type(result) != BasicType::Void) frame.push(types_.of_descriptor(result));
}

void TypingRules::construct(const MemberRef& constructor, Frame& frame) {
  const Type owner = types_.of_class_constant(constructor.class_index);
  const Type receiver = frame.pop_slot();
  Type result = types_.current();
  if (receiver == kUninitializedThis) {
    if (owner != result && file_.pool.class_name(constructor.class_index) != file_.super_name) {
      mismatch("Bad <init> method call", owner, types_.describe(result));
    }
    frame.this_uninitialized = false;
  } else if (receiver.kind() == Type::Kind::Uninitialized) {
    result = types_.of_class_constant(decode(method_.code->bytecode, receiver.payload()).index);
    if (owner != result) mismatch("Call to wrong <init> method", owner, types_.describe(result));
    check_protected_access(result, constructor);
  } else {
    mismatch("Bad operand type when invoking <init>", receiver, "uninitialized object");
  }

  std::replace(frame.stack.begin(), frame.stack.end(), receiver, result);
  for (size_t i = 0; i < frame.locals.size(); ++i) {
    if (frame.locals[i] == receiver) frame.store_slot(i, result);
  }
}

void TypingRules::check_special_owner(const Instruction& instruction, uint16_t owner_index) {
  const std::string_view owner = file_.pool.class_name(owner_index);
  const auto is_owner = [&](uint16_t index) { return file_.pool.class_name(index) == owner; };
  if (owner == file_.name || owner == file_.super_name ||
      std::any_of(file_.interfaces.begin(), file_.interfaces.end(), is_owner)) {
    return;
  }
  require_assignable(types_.current(), types_.of_class_constant(owner_index),
                     "Bad invokespecial instruction: current class isn't assignable to reference class.");
  if (file_.pool.tag(instruction.index) == Tag::InterfaceMethodref) {
    violate("Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
  }
}

void TypingRules::check_protected_access(Type receiver, const MemberRef& member) {
  if (types_.may_access_on(receiver, member)) return;
  mismatch(member.name == kConstructorName ? "Bad access to protected <init> method" : "Bad access to protected data",
           receiver, types_.describe(types_.current()));
}

}  // namespace heddle::classfile
