#include "runtime/classfile/edit/inference.hpp"

#include <fmt/core.h>

#include "runtime/classfile/edit/frame_encoding.hpp"
#include "runtime/classfile/verification/static_constraints.hpp"
#include "runtime/classfile/verification/typing_rules.hpp"

namespace heddle::classfile {
namespace {

using Items = std::vector<StackMapItem>;

[[noreturn]] void reject_at(const ClassFile& file, const Member& method, uint32_t bci, const Violation& violation) {
  throw VerifyError({violation.what(),
                     fmt::format("{}.{}{}", file.name, method.name, method.descriptor),
                     bci,
                     {},
                     violation.found,
                     violation.expected});
}

/// Builds a `StackMapTable` from frames that are given in order.
class FrameTable {
 public:
  FrameTable(OpenTypes& types, PoolBuilder& pool, const Frame& entry) : types_(types), pool_(pool) {
    locals_ = trimmed(entry.locals);
  }

  StackMapFrame next(uint32_t bci, const std::vector<Type>& all_locals, const std::vector<Type>& stack) {
    std::vector<Type> locals = trimmed(all_locals);
    const auto [kept_end, added] = std::mismatch(locals_.begin(), locals_.end(), locals.begin(), locals.end());
    const auto chopped = std::min<ptrdiff_t>(locals_.end() - kept_end, UINT8_MAX);
    StackMapFrame frame{bci, false, static_cast<uint8_t>(chopped), items({added, locals.end()}), items(values(stack))};
    if (!is_encodable(frame)) frame = {bci, true, 0, items(locals), std::move(frame.stack)};
    locals_ = std::move(locals);
    return frame;
  }

 private:
  /// One type for each value, as a frame counts them. Half of a long or a double is unusable.
  std::vector<Type> values(const std::vector<Type>& slots) {
    std::vector<Type> result;
    for (size_t i = 0; i < slots.size(); ++i) {
      const Type type = slots[i];
      const bool is_whole = type.is_wide() && i + 1 < slots.size() && slots[i + 1] == type.high_half();
      result.push_back(!is_whole && (type.is_wide() || type.is_high_half()) ? kTop : types_.settle(type));
      if (is_whole) ++i;
    }
    return result;
  }

  std::vector<Type> trimmed(const std::vector<Type>& locals) {
    std::vector<Type> result = values(locals);
    while (!result.empty() && result.back() == kTop) result.pop_back();
    return result;
  }

  Items items(std::span<const Type> types) {
    Items result;
    for (const Type type : types) result.push_back(item(type));
    return result;
  }

  StackMapItem item(Type type) {
    using Item = StackMapItem::Kind;
    switch (type.kind()) {
      case Type::Kind::Int: return {Item::Integer, 0};
      case Type::Kind::Float: return {Item::Float, 0};
      case Type::Kind::Long: return {Item::Long, 0};
      case Type::Kind::Double: return {Item::Double, 0};
      case Type::Kind::Null: return {Item::Null, 0};
      case Type::Kind::UninitializedThis: return {Item::UninitializedThis, 0};
      case Type::Kind::Uninitialized: return {Item::Uninitialized, static_cast<uint16_t>(type.payload())};
      case Type::Kind::Reference: {
        uint16_t& index = constants_[type.payload()];
        if (index == 0) index = pool_.intern(Constant::of_class(types_.name_of(type)), {});
        return {Item::Object, index};
      }
      default: return {Item::Top, 0};
    }
  }

  OpenTypes& types_;
  PoolBuilder& pool_;
  std::vector<Type> locals_;
  std::map<uint32_t, uint16_t> constants_;
};

}  // namespace

std::string problem_of(const VerifyError& error) {
  const VerifyError::Details& details = error.details();
  if (details.found.empty()) return details.problem;
  return fmt::format("{}: found {}, expected {}", details.problem, details.found, details.expected);
}

uint16_t affordable_stack(const ClassFile& file, const Member& method) {
  try {
    return affordable_slots(*method.code, method.code->max_locals);
  } catch (const Violation& violation) {
    reject_at(file, method, 0, violation);
  }
}

void infer_types(const ClassFile& file, const Member& method, OpenTypes& types,
                 const std::function<void(uint32_t, const Frame&)>& visit) {
  Code code = *method.code;
  code.max_stack = std::min(code.max_stack, affordable_stack(file, method));
  Member bounded = method;
  bounded.code = &code;

  StaticConstraints constraints(file, code);
  try {
    constraints.find_instructions();
    constraints.check_operands();
  } catch (const Violation& violation) {
    reject_at(file, method, constraints.bci(), violation);
  }
  constraints.check_exception_table();

  types.forget_joins();
  TypingRules rules(file, bounded, types);
  TypeFlow flow(code, rules);
  std::optional<uint32_t> visited;
  try {
    flow.solve(rules.entry_frame());
    flow.for_each_frame([&](uint32_t bci, const Frame& frame) { visit(visited.emplace(bci), frame); });
  } catch (const Violation& violation) {
    reject_at(file, method, visited.value_or(flow.bci()), violation);
  }
}

Inferred infer_limits_and_frames(const ClassFile& file, const Member& method, OpenTypes& types, PoolBuilder* pool) {
  const Code& code = *method.code;
  Inferred result;
  const std::vector<uint32_t> offsets = frame_offsets(code);
  std::optional<FrameTable> table;
  if (pool != nullptr) table.emplace(types, *pool, TypingRules(file, method, types).entry_frame());

  uint32_t next_bci = 0;
  const auto skip_to = [&](uint32_t bci) {
    if (!table || bci == next_bci) return;
    result.unreachable.push_back({next_bci, bci});
    result.frames.push_back(table->next(next_bci, {}, {types.throwable()}));
    result.max_stack = std::max<uint16_t>(result.max_stack, 1);
  };
  infer_types(file, method, types, [&](uint32_t bci, const Frame& frame) {
    skip_to(bci);
    next_bci = bci + instruction_length(code.bytecode, bci);
    result.max_stack = std::max<uint16_t>(result.max_stack, frame.stack.size());
    if (table && std::binary_search(offsets.begin(), offsets.end(), bci)) {
      result.frames.push_back(table->next(bci, frame.locals, frame.stack));
    }
  });
  skip_to(code.bytecode.size());
  return result;
}

}  // namespace heddle::classfile
