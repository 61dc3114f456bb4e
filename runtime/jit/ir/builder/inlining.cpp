// Which calls are inlined.

#include "runtime/interpreter/profile.hpp"
#include "runtime/jit/ir/builder/parser.hpp"
#include "runtime/jit/ir/builder/refusal.hpp"
#include "runtime/jit/ir/history.hpp"

namespace heddle::runtime::jit {
namespace {

/// Bytes of bytecode.
constexpr size_t kTrivialSize = 12;
constexpr size_t kSmallSize = 35;
constexpr size_t kHotSize = 325;
/// Runs of a call for each entry into the code.
constexpr float kWarmFrequency = 0.02F;
constexpr float kHotFrequency = 0.2F;
constexpr float kLeastHotCount = 50;
/// Nodes in a callee's own code, past which a call costs little beside it.
constexpr uint32_t kMostCompiledSize = 300;
/// The same for a call in a loop, where its arguments are likely to fold much of it away.
constexpr uint32_t kMostCompiledSizeInLoop = 900;
constexpr float kLoopFrequency = 8;
/// Nodes in the graph, past which only trivial and forced calls are inlined, and past which none is.
constexpr uint32_t kSoftBudget = 4000;
constexpr uint32_t kHardBudget = 16000;
constexpr uint32_t kMostDepth = 16;
constexpr uint32_t kMostForcedDepth = 48;
constexpr int kMostRecursion = 1;

bool makes_throwable(const Method& method) {
  if (!method.is_constructor()) return false;
  const Class* type = method.holder;
  while (type != nullptr && type->name != "java/lang/Throwable") type = type->super;
  return type != nullptr;
}

}  // namespace

bool Parser::should_inline(Method& target) {
  const MethodHistory* history = target.history;
  if (!code_.request.inlines || (history != nullptr && history->is_refused) || !refusal_of(target).empty())
    return false;
  if (graph_.node_count() > kHardBudget || depth_ >= kMostForcedDepth || code_.compiler.native_stack_low())
    return false;
  if (has_vm_annotation(target, "Ljdk/internal/vm/annotation/DontInline;")) return false;
  const size_t size = target.code().bytecode.size();
  // The interpreter does not call a getter, so that has no count.
  if (code_.request.has_profile ? target.calls == 0 && size > 5 : !was_reached(target, 0)) return false;
  if (has_vm_annotation(target, "Ljdk/internal/vm/annotation/ForceInline;")) return true;

  int recursion = 0;
  uint32_t depth = 0;
  for (const Parser* outer = this; outer != nullptr; outer = outer->caller_) {
    recursion += &outer->method_ == &target ? 1 : 0;
    depth += outer->method_.is_hidden ? 0 : 1;
  }
  if (recursion > kMostRecursion || depth >= kMostDepth || makes_throwable(target)) return false;
  if (size <= kTrivialSize || (target.is_hidden && size <= kSmallSize)) return true;
  const float frequency = code_.block()->frequency;
  const uint32_t most_compiled_size = frequency >= kLoopFrequency ? kMostCompiledSizeInLoop : kMostCompiledSize;
  if (graph_.node_count() > kSoftBudget || (history != nullptr && history->compiled_size > most_compiled_size))
    return false;
  if (size <= kSmallSize) return frequency >= kWarmFrequency;
  return size <= kHotSize && frequency >= kHotFrequency && block_->count >= kLeastHotCount;
}

void Parser::inline_call(Method& target, Arguments arguments, Exits& exits) {
  Parser callee(code_, target, this);
  callee.parse(arguments);
  exits.insert(exits.end(), callee.returns.begin(), callee.returns.end());
  if (!callee.throws.empty()) throw_exception(code_.merge(callee.throws));
}

}  // namespace heddle::runtime::jit
