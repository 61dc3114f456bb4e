// `Integer.valueOf` gives a cached box or a new one, and often only states want to know which. Such a phi becomes an
// object of its own that escape analysis will remove. It has the new box's field, and one more at `kSubstitute` for the
// cached box, which is null on the path that would have allocated.

#include <algorithm>

#include "runtime/jit/installed_code.hpp"
#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

bool initialises(const Node& node, const Node& object) {
  return node.op == Op::Store && node.input(0) == &object && node.block == object.block && node.field != nullptr &&
         node.aliasing != Aliasing::Raw && node.constant <= UINT16_MAX;
}

/// The builder marks the phi that `valueOf` returns.
bool is_box(const Node& phi) { return phi.constant == 1; }

/// By node, how many inputs name it, less the stores that initialise it.
std::vector<uint32_t> count_uses(const Graph& graph) {
  std::vector<uint32_t> uses(graph.node_count());
  const auto note = [&](const Node* user) {
    const bool is_initialiser =
        user->op == Op::Store && user->input(0)->op == Op::New && initialises(*user, *user->input(0));
    for (const Node* input : user->inputs.subspan(is_initialiser ? 1 : 0)) uses[input->id]++;
  };
  for (const Block* block : graph.blocks) {
    std::ranges::for_each(block->phis, note);
    std::ranges::for_each(block->nodes, note);
    note(block->end);
  }
  return uses;
}

/// `edge` is the one by which the new object comes.
void split(Graph& graph, Node& phi, size_t edge) {
  Block& meeting = *phi.block;
  const Node& made = *phi.input(edge);
  std::vector<Node*> nodes{graph.make_node(Op::New, Kind::Ref, {}, made.constant)};
  nodes[0]->facts = phi.facts;
  const auto store = [&](const Field* field, BasicType type, int64_t offset, Node* value) {
    Node* node = nodes.emplace_back(graph.make_node(Op::Store, Kind::Void, {nodes[0], value}, offset));
    node->field = field;
    node->type = type;
  };
  for (const Node* node : made.block->nodes) {
    if (!initialises(*node, made)) continue;
    const Node* value = node->value();
    if (!value->is_constant() && !value->block->dominates(*meeting.dominator)) return;
    store(node->field, node->type, node->constant, node->value());
  }
  // Escape analysis takes only an access that names a field, and goes by its offset.
  if (nodes.size() == 1) return;
  Node* substitute = graph.make_phi(meeting, Kind::Ref, phi.inputs.size());
  std::ranges::copy(phi.inputs, substitute->inputs.begin());
  substitute->inputs[edge] = graph.null();
  store(nodes[1]->field, BasicType::Object, InstalledCode::kSubstitute, substitute);

  for (Node* node : nodes) node->block = &meeting;
  meeting.nodes.insert(meeting.nodes.begin(), nodes.begin(), nodes.end());
  std::erase(meeting.phis, &phi);
  phi.replacement = nodes[0];
}

}  // namespace

void split_boxes(Graph& graph) {
  std::vector<uint32_t> uses;
  for (Block* block : graph.blocks) {
    if (block->is_loop_header || block->phis.empty()) continue;
    for (Node* phi : std::vector(block->phis.begin(), block->phis.end())) {
      const auto made = std::ranges::find_if(phi->inputs, [](const Node* input) { return input->op == Op::New; });
      // An object from before the paths part could be named apart from the phi.
      if (made == phi->inputs.end() || (*made)->block->dominates(*block) || !is_box(*phi)) continue;
      if (uses.empty()) uses = count_uses(graph);
      if (phi->id < uses.size() && (*made)->id < uses.size() && uses[phi->id] == 0 && uses[(*made)->id] == 1)
        split(graph, *phi, made - phi->inputs.begin());
    }
  }
}

}  // namespace heddle::runtime::jit
