#include "runtime/jit/ir/printer.hpp"

#include "runtime/classes/names.hpp"

namespace heddle::runtime::jit {
namespace {

std::string operand(const Node& node) {
  if (node.op == Op::Context) return "context";
  if (!node.is_constant()) return fmt::format("v{}", node.id);
  if (node.kind != Kind::Ref) return fmt::format(fmt::runtime(is_real(node.kind) ? "{:#x}" : "{}"), node.constant);
  return node.is(0) ? "null" : fmt::format("<{}>", external_name(*node.facts.type));
}

std::string particulars(const Node& node) {
  if (node.op == Op::Call && node.input(0)->is_constant()) return method_name(node.input(0)->metadata<Method>());
  if (node.is_allocation()) return external_name(node.metadata<Class>());
  if (node.op == Op::InstanceOf && node.input(1)->is_constant()) return external_name(node.input(1)->metadata<Class>());
  if ((node.op == Op::Load || node.op == Op::Store) && node.field != nullptr) return std::string(node.field->name);
  return node.constant != 0 ? fmt::format("#{}", node.constant) : "";
}

}  // namespace

std::string describe(const Node& node) {
  std::string text =
      node.kind == Kind::Void ? "  " : fmt::format("  v{}:{} = ", node.id, static_cast<char>(type_of(node.kind)));
  text += name_of(node.op);
  if (node.is_negated) text += " not";
  const bool has_test = node.op == Op::Guard || node.op == Op::Branch || node.op == Op::Select;
  if (has_test && node.condition != nullptr) text += fmt::format(" {}", name_of(node.condition->op));
  for (const Node* input : node.inputs) text += fmt::format(" {}", operand(*input));
  if (const std::string more = particulars(node); !more.empty()) text += fmt::format(" {}", more);
  if (node.needs_barrier) text += " with barrier";
  if (node.effect() == Effect::Ends) {
    for (const Block* successor : node.block->successors) text += fmt::format(" b{}", successor->id);
  }
  if (node.state != nullptr) text += fmt::format("  ; {}@{}", node.state->method->name, node.state->bci);
  return text + '\n';
}

std::string describe(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += fmt::format("b{}{} x{:.3g}", block->id, block->is_loop_header ? " loop" : "", block->frequency);
    for (const Block* predecessor : block->predecessors) text += fmt::format(" <- b{}", predecessor->id);
    text += '\n';
    for (const Node* phi : block->phis) text += describe(*phi);
    for (const Node* node : block->nodes) text += describe(*node);
    text += describe(*block->end);
  }
  return text;
}

}  // namespace heddle::runtime::jit
