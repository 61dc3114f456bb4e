// An object stays unallocated only if no compiled path lets it escape. Paths that the profile has not seen are traps,
// at which the object is made after all, so that covers most of what a flow-sensitive analysis would find.

#include <algorithm>

#include "runtime/jit/passes/passes.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr int64_t kMostElements = 32;
constexpr int32_t kNoCandidate = -1;

/// The fields of each object. One that has not been allocated on the way here has a null span.
using Contents = std::span<std::span<Placed>>;

int64_t offset_of(const Node& access) {
  return access.constant + (access.index() != nullptr ? access.index()->constant * size_of(access.type) : 0);
}

bool is_plain_access(const Node& node) {
  if (node.op != Op::Load && node.op != Op::Store) return false;
  if (node.aliasing == Aliasing::Element)
    return node.index()->is_constant() && node.index()->facts.is_within({0, kMostElements});
  return node.field != nullptr && node.aliasing != Aliasing::Raw && node.constant <= UINT16_MAX;
}

class ScalarReplacement {
 public:
  explicit ScalarReplacement(Graph& graph)
      : graph_(graph), number_of_(graph.node_count(), kNoCandidate), at_end_(graph.block_count()) {}

  bool run() {
    find_local_objects();
    if (objects_.empty()) return false;
    for (Block* block : graph_.blocks) rewrite(*block);
    for (Block* block : graph_.blocks) {
      if (block->is_loop_header) close_loop(*block);
    }
    for (const Candidate& object : objects_) {
      object.allocation->op = Op::Virtual;
      object.allocation->object_number = graph_.virtual_object_count++;
      object.allocation->state = nullptr;
      object.allocation->block = nullptr;
    }
    return true;
  }

 private:
  struct Candidate {
    Node* allocation;
    /// With the values that they start with.
    std::vector<Placed> fields;
    bool escapes = false;
    bool is_written_later = false;
  };

  /// A field's phi at a loop's header.
  struct OpenPhi {
    Node* phi;
    size_t object;
    size_t field;
  };

  int32_t number_of(const Node* node) const {
    return node->id < number_of_.size() ? number_of_[node->id] : kNoCandidate;
  }

  void note_uses(const Node& node) {
    for (size_t i = 0; i < node.inputs.size(); i++) {
      const int32_t number = number_of(node.input(i));
      if (number == kNoCandidate || node.op == Op::KeepAlive) continue;
      Candidate& object = objects_[number];
      if (i != 0 || !is_plain_access(node)) {
        object.escapes = true;
        continue;
      }
      object.is_written_later |= node.op == Op::Store && node.block != object.allocation->block;
      if (field_at(object.fields, node) == nullptr) {
        object.fields.push_back(
            {graph_.constant(kind_of(node.type), 0), static_cast<uint16_t>(offset_of(node)), node.type});
      }
    }
  }

  static Placed* field_at(std::span<Placed> fields, const Node& access) {
    const auto found = std::ranges::find(fields, offset_of(access), &Placed::place);
    return found != fields.end() ? &*found : nullptr;
  }

  void find_local_objects() {
    for (const Block* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        note_uses(*node);
        const bool is_small_array = node->op == Op::NewArray && node->input(0)->is_constant() &&
                                    node->input(0)->facts.is_within({0, kMostElements});
        if (node->op != Op::New && !is_small_array) continue;
        number_of_[node->id] = static_cast<int32_t>(objects_.size());
        objects_.push_back({node, {}});
      }
      note_uses(*block->end);
    }
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) note_uses(*phi);
    }
    for (const Candidate& object : objects_) number_of_[object.allocation->id] = kNoCandidate;
    std::erase_if(objects_, [](const Candidate& object) { return object.escapes; });
    for (size_t i = 0; i < objects_.size(); i++) number_of_[objects_[i].allocation->id] = static_cast<int32_t>(i);
  }

  std::span<Placed> merge_object(Block& block, size_t object) {
    const auto fields_from = [&](size_t edge) { return at_end_[block.predecessors[edge]->id][object]; };
    const size_t forward = block.is_loop_header ? 1 : block.predecessors.size();
    for (size_t edge = 0; edge < forward; edge++) {
      if (fields_from(edge).data() == nullptr) return {};
    }
    if (!objects_[object].is_written_later) return fields_from(0);
    const std::span<Placed> fields = graph_.copy(fields_from(0));
    for (size_t field = 0; field < fields.size(); field++) {
      bool differs = block.is_loop_header;
      for (size_t edge = 1; edge < forward; edge++) differs |= fields_from(edge)[field].value != fields[field].value;
      if (!differs) continue;
      Node* phi = graph_.make_phi(block, kind_of(fields[field].type), block.predecessors.size());
      for (size_t edge = 0; edge < forward; edge++) phi->inputs[edge] = fields_from(edge)[field].value;
      fields[field].value = phi;
      if (block.is_loop_header) open_phis_.push_back({phi, object, field});
    }
    return fields;
  }

  Contents on_entry(Block& block) {
    if (block.predecessors.size() == 1) return at_end_[block.predecessors[0]->id];
    const Contents contents = graph_.make_array<std::span<Placed>>(objects_.size());
    for (size_t i = 0; !block.predecessors.empty() && i < objects_.size(); i++) contents[i] = merge_object(block, i);
    return contents;
  }

  void rewrite(Block& block) {
    graph_.poll();
    Contents contents = on_entry(block);
    // Nodes share the contents, so a change makes a copy.
    const auto replace_fields = [&](int32_t object, std::span<Placed> fields) {
      contents = graph_.copy(contents);
      return contents[object] = graph_.copy(fields);
    };
    const auto take_snapshot = [&](Node& node) {
      if (node.state != nullptr)
        node.snapshots = graph_.make<Snapshots>(graph_.virtual_object_count, contents, node.snapshots);
    };
    std::erase_if(block.nodes, [&](Node* node) {
      if (const int32_t object = number_of(node); object != kNoCandidate) {
        replace_fields(object, objects_[object].fields);
        return true;
      }
      const int32_t object = node->inputs.empty() ? kNoCandidate : number_of(node->input(0));
      if (object == kNoCandidate) {
        take_snapshot(*node);
      } else if (node->op == Op::Load) {
        node->replacement = field_at(contents[object], *node)->value;
      } else if (node->op == Op::Store) {
        field_at(replace_fields(object, contents[object]), *node)->value = node->value();
      }
      return object != kNoCandidate;
    });
    take_snapshot(*block.end);
    at_end_[block.id] = contents;
  }

  void close_loop(const Block& header) {
    for (const OpenPhi& open : open_phis_) {
      if (open.phi->block == &header)
        open.phi->inputs[1] = at_end_[header.predecessors[1]->id][open.object][open.field].value;
    }
  }

  Graph& graph_;
  std::vector<Candidate> objects_;
  /// By node.
  std::vector<int32_t> number_of_;
  /// By block.
  std::vector<Contents> at_end_;
  std::vector<OpenPhi> open_phis_;
};

}  // namespace

bool replace_local_objects(Graph& graph) { return ScalarReplacement(graph).run(); }

}  // namespace heddle::runtime::jit
