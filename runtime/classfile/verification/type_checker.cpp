#include "runtime/classfile/verification/type_checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/classfile/format_checks.hpp"

namespace heddle::classfile {

TypeChecker::TypeChecker(const ClassFile& file, const Member& method, TypeTable& types, TypingRules& rules,
                         const StaticConstraints& constraints)
    : file_(file),
      method_(method),
      code_(*method.code),
      types_(types),
      rules_(rules),
      constraints_(constraints),
      frame_(rules.entry_frame()) {
  frame_.stack.reserve(code_.max_stack);
}

void TypeChecker::check() {
  expand_stack_map();
  auto next_declared = declared_.begin();
  bool falls_in = true;
  for (uint32_t next = 0; next < code_.bytecode.size();) {
    bci_ = next;
    if (next_declared != declared_.end() && next_declared->bci == bci_) {
      if (falls_in)
        match(*next_declared, frame_.stack, frame_.this_uninitialized, "Instruction type does not match stack map");
      adopt(*next_declared++);
    } else if (!falls_in) {
      violate("Expecting a stack map frame");
    }

    const Instruction instruction = decode(code_.bytecode, bci_);
    const Flow flow = info(instruction.opcode).flow;
    if (flow == Flow::Jsr || flow == Flow::Ret) violate("Bad instruction");
    const bool this_was_uninitialized = frame_.this_uninitialized;
    check_handlers(this_was_uninitialized);
    rules_.execute(instruction, frame_);
    // A constructor that throws may have done its work or not.
    if (instruction.opcode == Opcode::Invokespecial && frame_.locals_changed) check_handlers(this_was_uninitialized);
    for_each_target(code_.bytecode, instruction, [&](uint32_t target) {
      match(declared_at(target, "branch target"), frame_.stack, frame_.this_uninitialized,
            "Inconsistent stackmap frames at branch target {}");
    });
    falls_in = falls_through(flow);
    next = instruction.next_bci();
  }
  if (falls_in) violate("Control flow falls through code end");
}

void TypeChecker::expand_stack_map() {
  const std::vector<StackMapFrame> changes = decode_stack_map_table(file_.pool, code_);
  if (changes.empty()) return;
  declared_.reserve(changes.size());
  const int argument_slots = parameter_slots(method_.descriptor) + (method_.is_static() ? 0 : 1);
  std::vector<Type> locals(frame_.locals.begin(), frame_.locals.begin() + argument_slots);
  for (const StackMapFrame& change : changes) {
    if (!constraints_.starts_instruction(change.bci)) violate("StackMapTable error: bad offset");
    if (change.replaces_locals) locals.clear();
    for (int i = 0; i < change.chopped_locals; ++i) {
      if (locals.empty()) malformed("bad chop");
      locals.resize(locals.size() - (locals.back().is_high_half() ? 2 : 1));
    }
    append(locals, change.added_locals, code_.max_locals);
    affordable_slots(changes.size(), locals.size());

    DeclaredFrame& declared = declared_.emplace_back();
    declared.bci = change.bci;
    declared.locals = locals;
    append(declared.stack, change.stack, code_.max_stack);
    declared.this_uninitialized = std::count(locals.begin(), locals.end(), kUninitializedThis) != 0 ||
                                  std::count(declared.stack.begin(), declared.stack.end(), kUninitializedThis) != 0;
  }
}

void TypeChecker::append(std::vector<Type>& slots, const std::vector<StackMapItem>& items, size_t limit) {
  for (const StackMapItem item : items) {
    const Type type = type_of(item);
    slots.push_back(type);
    if (type.is_wide()) slots.push_back(type.high_half());
  }
  if (slots.size() > limit) malformed("bad type array size");
}

Type TypeChecker::type_of(StackMapItem item) {
  using Kind = StackMapItem::Kind;
  switch (item.kind) {
    case Kind::Integer: return kInt;
    case Kind::Float: return Type(Type::Kind::Float);
    case Kind::Double: return Type(Type::Kind::Double);
    case Kind::Long: return Type(Type::Kind::Long);
    case Kind::Null: return kNull;
    case Kind::UninitializedThis: return kUninitializedThis;
    case Kind::Object: return types_.of_class_constant(item.operand);
    case Kind::Uninitialized:
      if (!constraints_.starts_instruction(item.operand) || Opcode{code_.bytecode[item.operand]} != Opcode::New) {
        malformed("bad offset for Uninitialized");
      }
      return Type(Type::Kind::Uninitialized, item.operand);
    default: return kTop;
  }
}

void TypeChecker::malformed(std::string_view problem) const {
  reject(file_, fmt::format("StackMapTable format error: {}", problem));
}

void TypeChecker::adopt(const DeclaredFrame& declared) {
  std::fill(std::copy(declared.locals.begin(), declared.locals.end(), frame_.locals.begin()), frame_.locals.end(),
            kTop);
  frame_.stack = declared.stack;
  frame_.this_uninitialized = declared.this_uninitialized;
  frame_.locals_changed = true;
}

void TypeChecker::check_handlers(bool this_uninitialized) {
  for (const ExceptionHandler& handler : code_.handlers) {
    if (!handler.covers(bci_) || (!frame_.locals_changed && bci_ != handler.start_bci)) continue;
    const Type caught = rules_.caught_type(handler);
    match(declared_at(handler.handler_bci, "exception handler"), {&caught, 1}, this_uninitialized,
          "Stack map does not match the one at exception handler {}");
  }
  frame_.locals_changed = false;
}

const TypeChecker::DeclaredFrame& TypeChecker::declared_at(uint32_t bci, std::string_view role) const {
  const auto found = std::partition_point(declared_.begin(), declared_.end(),
                                          [&](const DeclaredFrame& declared) { return declared.bci < bci; });
  if (found == declared_.end() || found->bci != bci) {
    throw Violation(fmt::format("Expecting a stackmap frame at {} {}", role, bci));
  }
  return *found;
}

void TypeChecker::match(const DeclaredFrame& declared, std::span<const Type> stack, bool this_uninitialized,
                        const char* problem) {
  const auto mismatch = [&](std::string found, std::string expected) {
    return Violation(fmt::format(fmt::runtime(problem), declared.bci), std::move(found), std::move(expected));
  };
  const auto match_slots = [&](std::span<const Type> found, const std::vector<Type>& expected) {
    for (size_t i = 0; i < expected.size(); ++i) {
      if (!types_.is_assignable(found[i], expected[i]))
        throw mismatch(types_.describe(found[i]), types_.describe(expected[i]));
    }
  };
  if (stack.size() != declared.stack.size()) {
    throw mismatch(fmt::format("stack of size {}", stack.size()),
                   fmt::format("stack of size {}", declared.stack.size()));
  }
  match_slots(frame_.locals, declared.locals);
  match_slots(stack, declared.stack);
  if (this_uninitialized && !declared.this_uninitialized)
    throw mismatch(types_.describe(kUninitializedThis), types_.describe(kTop));
}

}  // namespace heddle::classfile
