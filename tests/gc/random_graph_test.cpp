#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>
#include <unordered_map>

#include "tests/gc/mock_host.hpp"
#include "threading/scheduler.hpp"

namespace heddle::gc {
namespace {

/// Makes the same random changes to a graph in the heap and to a model of it. An object's hash is its index there.
class RandomGraph {
 public:
  RandomGraph(Mutator& mutator, unsigned seed) : mutator_(mutator), random_(seed) {}

  void step() {
    if (below(3) == 0) {
      add_object();
    } else {
      add_edge();
    }
    threading::poll(mutator_.fiber);
  }

  /// The reachable graph has the model's edges and bytes, and one copy of each object.
  void expect_equal_to_model() {
    std::unordered_map<uint32_t, Ref> seen;
    std::vector<std::pair<Ref, uint32_t>> unchecked;
    for (size_t i = 0; i < root_ids_.size(); ++i) unchecked.emplace_back(mutator_.roots[i], root_ids_[i]);
    while (!unchecked.empty()) {
      const auto [ref, id] = unchecked.back();
      unchecked.pop_back();
      ASSERT_EQ(id_of(ref), id);
      const auto [first_seen, is_new] = seen.emplace(id, ref);
      ASSERT_EQ(first_seen->second, ref);
      if (!ref || !is_new) continue;
      const Node& node = nodes_[id];
      ASSERT_EQ(&ref->shape(), node.shape);
      ASSERT_EQ(size_of(ref.get()), node.size);
      ASSERT_EQ(ref->lock_word, ~id);
      ASSERT_TRUE(is_filled(payload(ref, node), pattern(id)));
      for (size_t i = 0; i < node.offsets.size(); ++i)
        unchecked.emplace_back(slot(ref, node.offsets[i]), node.edges[i]);
    }
  }

 private:
  struct Node {
    const Shape* shape = nullptr;
    size_t size = 0;
    size_t payload_offset = 0;
    int32_t length = 0;
    std::vector<uint32_t> offsets;
    std::vector<uint32_t> edges;
  };

  static uint32_t id_of(Ref ref) { return ref ? ref->identity_hash : 0; }
  static std::byte pattern(uint32_t id) { return static_cast<std::byte>(id % 255 + 1); }
  static std::span<std::byte> payload(Ref ref, const Node& node) {
    return {&ref->field<std::byte>(node.payload_offset), node.size - node.payload_offset};
  }
  static bool is_filled(std::span<std::byte> bytes, std::byte value) {
    return std::all_of(bytes.begin(), bytes.end(), [&](std::byte each) { return each == value; });
  }

  size_t below(size_t bound) { return random_() % bound; }

  Node random_node() {
    const MockShapes& shapes = MockShapes::get();
    const std::array choices{&shapes.leaf,       &shapes.pair,  &shapes.wide, &shapes.mirror,
                             &shapes.references, &shapes.bytes, &shapes.longs};
    Node node;
    const Shape& shape = *(node.shape = choices[below(choices.size())]);
    node.offsets.assign(shape.reference_offsets.begin(), shape.reference_offsets.end());
    node.size = shape.instance_size;
    node.payload_offset = node.offsets.empty() ? Object::kHeaderSize : node.offsets.back() + sizeof(Ref);
    if (shape.kind != ShapeKind::Instance) {
      const bool large = below(shape.kind == ShapeKind::PrimitiveArray ? 100 : 1000) == 0;
      node.length = static_cast<int32_t>(below(large ? 20'000 : 20));
      node.size = shape.is_array() ? array_size(shape, node.length) : extended_size(shape, node.length, below(40));
      node.payload_offset = shape.is_array() ? Array::kDataOffset : shape.instance_size + sizeof(Extension);
    }
    for (int32_t i = 0; shape.kind != ShapeKind::PrimitiveArray && i < node.length; ++i) {
      node.offsets.push_back(node.payload_offset);
      node.payload_offset += sizeof(Ref);
    }
    node.edges.resize(node.offsets.size());
    return node;
  }

  void add_object() {
    const auto id = static_cast<uint32_t>(nodes_.size());
    const Node& node = nodes_.emplace_back(random_node());
    const Ref ref = mutator_.make(*node.shape, node.size, node.length);
    ASSERT_TRUE(ref);
    ASSERT_EQ(ref->lock_word | ref->identity_hash, 0U);
    const std::span<std::byte> bytes = payload(ref, node);
    ASSERT_TRUE(is_filled(bytes, std::byte{0}));
    ref->identity_hash = id;
    ref->lock_word = ~id;
    std::fill(bytes.begin(), bytes.end(), pattern(id));
    for (size_t edge = 0; edge < node.edges.size(); ++edge) {
      ASSERT_FALSE(slot(ref, node.offsets[edge]));
      if (below(3) == 0) link(ref, edge, random_object());
    }
    const size_t root = below(root_ids_.size());
    mutator_.roots[root] = ref;
    root_ids_[root] = id;
  }

  void add_edge() {
    const Ref from = random_object();
    const size_t edges = nodes_[id_of(from)].edges.size();
    if (edges != 0) link(from, below(edges), random_object());
  }

  void link(Ref from, size_t edge, Ref to) {
    Node& node = nodes_[id_of(from)];
    store(from, node.offsets[edge], to);
    node.edges[edge] = id_of(to);
  }

  /// The end of a short random walk from a root.
  Ref random_object() {
    Ref ref = mutator_.roots[below(root_ids_.size())];
    for (size_t steps = below(4); steps > 0; --steps) {
      const Node& node = nodes_[id_of(ref)];
      if (node.offsets.empty()) break;
      if (const Ref next = slot(ref, node.offsets[below(node.offsets.size())])) ref = next;
    }
    return ref;
  }

  Mutator& mutator_;
  std::mt19937 random_;
  std::vector<Node> nodes_{1};  ///< The first stands for null.
  std::array<uint32_t, MockHost::kRootsPerFiber> root_ids_{};
};

void churn(const Config& config, unsigned workers) {
  MockHost(config, workers)
      .run(
          [&](Mutator& mutator) {
            RandomGraph graph(mutator, workers * 100 + mutator.index);
            for (int round = 0; round < 4 && !testing::Test::HasFailure(); ++round) {
              for (int step = 0; step < 1500; ++step) graph.step();
              graph.expect_equal_to_model();
              mutator.collect();
            }
            graph.expect_equal_to_model();
          },
          2 * workers);
}

/// The collector, its parameters, and the number of workers.
class Conformance : public testing::TestWithParam<std::tuple<std::string, std::string, unsigned>> {};

TEST_P(Conformance, RandomGraphsSurviveCollectionsUnchanged) {
  const auto& [collector, parameters, workers] = GetParam();
  churn(small_heap(16 * kMiB, collector + ":" + parameters), workers);
}

INSTANTIATE_TEST_SUITE_P(, Conformance,
                         testing::Combine(testing::ValuesIn(collectors_under_test()),
                                          testing::Values("verify=false", "stress=32k,threads=4",
                                                          "stress=64k,order=breadth,verify=true"),
                                          testing::Values(1U, 4U)));

TEST(RandomGraphs, SurviveEveryTenure) {
  for (const std::string tenure : {"0", "2", "15"}) {
    churn(small_heap(16 * kMiB, "generational:stress=16k,threads=2,verify=true,tenure=" + tenure), 2);
  }
}

TEST(RandomGraphs, SurviveWithNoCollector) { churn(small_heap(64 * kMiB, "none"), 2); }

}  // namespace
}  // namespace heddle::gc
