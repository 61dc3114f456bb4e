#include "tests/runtime/jit/graphs.hpp"

#include <algorithm>

#include "runtime/classes/metadata.hpp"
#include "runtime/jit/ir/induction.hpp"

namespace heddle::runtime::jit {
namespace {

constexpr float kTrips = 100;

Types make_types() {
  reserve_metadata();
  Arena& arena = *new Arena;
  const auto make_class = [&](Class* super, uint16_t access = 0) -> Class& {
    auto& type = arena.make<Class>();
    type.super = super;
    type.access = access;
    type.instance_size = 24;
    if (super != nullptr) type.display = super->display;
    if (type.is_interface()) return type;
    type.display_index = super != nullptr ? super->display_index + 1 : 0;
    type.display[type.display_index] = type.word();
    return type;
  };
  Class& object = make_class(nullptr);
  const auto make_array = [&](Class& component) -> Class& {
    auto& type = arena.make<Class>();
    type.kind = component.is_primitive() ? gc::ShapeKind::PrimitiveArray : gc::ShapeKind::ReferenceArray;
    type.element_shift = 2;
    type.super = &object;
    type.display = object.display;
    type.component = &component;
    return type;
  };
  Class& shape = make_class(&object);
  Class& circle = make_class(&shape);
  Class& primitive = make_class(nullptr, classfile::kAccFinal);
  primitive.basic_type = BasicType::Int;
  const auto make_field = [&](std::string_view descriptor, uint32_t offset) -> Field& {
    return arena.make<Field>(Member{.holder = &shape, .name = "", .descriptor = descriptor}, offset);
  };
  return {object,
          shape,
          circle,
          make_class(&shape, classfile::kAccFinal),
          make_class(&object),
          make_class(&object, classfile::kAccInterface),
          make_array(primitive),
          make_array(shape),
          make_array(circle),
          make_field("I", 12),
          make_field("I", 16),
          make_field("LShape;", 20)};
}

}  // namespace

const Types& types() {
  static const Types kTypes = make_types();
  return kTypes;
}

GraphTest::GraphTest() { start(*graph.make_block()); }

Block& GraphTest::start(Block& block) {
  block.order = graph.blocks.size();
  graph.blocks.push_back(&block);
  code->enter(block);
  return block;
}

Node* GraphTest::parameter(Kind kind) { return code->add(Op::Parameter, kind, {}, parameter_count_++); }

Node* GraphTest::parameter_between(int64_t min, int64_t max) {
  Node* value = parameter();
  value->facts = {min, max};
  return value;
}

Node* GraphTest::instance_of(const Class& type) {
  Node* object = parameter(Kind::Ref);
  object->facts = Facts::instance_or_null(type);
  object->facts.min = 1;
  return object;
}

const State* GraphTest::state(std::initializer_list<Node*> values) {
  State& made = *graph.make<State>(&method);
  made.values = graph.make_array<Placed>(values.size());
  for (uint16_t slot = 0; Node * value : values) {
    made.values[slot] = {value, slot, type_of(value->kind)};
    slot++;
  }
  return &made;
}

Node* GraphTest::add_with_state(Op op, Kind kind, std::initializer_list<Node*> inputs, int64_t constant) {
  Node* node = graph.make_node(op, kind, inputs, constant);
  node->state = state();
  return code->add(node);
}

Node* GraphTest::guard(jit::Test passes, std::initializer_list<Node*> kept) {
  Node* node = graph.make_node(Op::Guard, Kind::Void, {passes.condition});
  node->is_negated = passes.is_negated;
  node->state = state(kept);
  return code->add(node);
}

Node* GraphTest::allocate(const Class& type, Node* length) {
  Node* object = length != nullptr ? add_with_state(Op::NewArray, Kind::Ref, {length}, type.word())
                                   : add_with_state(Op::New, Kind::Ref, {}, type.word());
  object->facts = Facts::exactly(type);
  return object;
}

Node* GraphTest::access(Op op, Aliasing aliasing, BasicType type, std::initializer_list<Node*> inputs, int64_t offset) {
  Node* node = graph.make_node(op, op == Op::Load ? kind_of(type) : Kind::Void, inputs, offset);
  node->aliasing = aliasing;
  node->type = type;
  node->needs_barrier = op == Op::Store && type == BasicType::Object;
  return node;
}

Node* GraphTest::load(Node* object, const Field& field, bool is_ordered) {
  Node* node = access(Op::Load, Aliasing::Field, field.type(), {object}, field.offset);
  node->field = &field;
  node->is_ordered = is_ordered;
  return code->add(node);
}

Node* GraphTest::store(Node* object, const Field& field, Node* value) {
  Node* node = access(Op::Store, Aliasing::Field, field.type(), {object, value}, field.offset);
  node->field = &field;
  return code->add(node);
}

Node* GraphTest::load_element(Node* array, Node* index, BasicType type) {
  Node* node = access(Op::Load, Aliasing::Element, type, {array, index}, Array::kDataOffset);
  node->facts = element_facts(code->facts(array), type);
  return code->add(node);
}

Node* GraphTest::store_element(Node* array, Node* index, Node* value) {
  return code->add(
      access(Op::Store, Aliasing::Element, type_of(value->kind), {array, index, value}, Array::kDataOffset));
}

/// Returns the blocks for true and for false, neither started.
std::array<Block*, 2> GraphTest::fork(jit::Test test, float probability) {
  const std::array sides{graph.make_block(), graph.make_block()};
  sides[0]->frequency = code->block()->frequency * probability;
  sides[1]->frequency = code->block()->frequency * (1 - probability);
  code->end(graph.make_node(Op::Branch, Kind::Void, {test.condition}),
            test.is_negated ? std::array{sides[1], sides[0]} : sides);
  return sides;
}

Node* GraphTest::branch(jit::Test test, const std::function<Node*()>& if_true, const std::function<Node*()>& if_false,
                        float probability) {
  Block& meeting = *graph.make_block();
  meeting.frequency = code->block()->frequency;
  const std::array<Block*, 2> sides = fork(test, probability);
  std::array<Node*, 2> values{};
  for (const size_t side : {0, 1}) {
    start(*sides[side]);
    values[side] = side == 0 ? if_true() : if_false();
    code->jump(meeting);
  }
  const bool merges = values[0] != nullptr && values[0]->kind != Kind::Void && values[1] != nullptr;
  Node* phi = merges ? graph.make_phi(meeting, values[0]->kind, 2) : nullptr;
  if (merges) std::ranges::copy(values, phi->inputs.begin());
  start(meeting);
  return phi;
}

Node* GraphTest::loop(Node* first, const std::function<jit::Test(Node*)>& goes_on, int step,
                      const std::function<void(Node*)>& body) {
  Block& header = *graph.make_block();
  header.is_loop_header = true;
  header.frequency = code->block()->frequency * kTrips;
  code->jump(header, state());
  Node* counter = graph.make_phi(header, Kind::Int, 2);
  counter->inputs[0] = first;
  start(header);
  const auto [inside, after] = fork(goes_on(counter), 1 - 1 / kTrips);
  start(*inside);
  body(counter);
  add_with_state(Op::Poll, Kind::Void);
  counter->inputs[1] = plus(counter, step);
  bound_loop_phis(*code, header);
  code->jump(header);
  start(*after);
  return counter;
}

Node* GraphTest::loop(Node* limit, const std::function<void(Node*)>& body) {
  return loop(
      integer(0), [&](Node* counter) { return less(counter, limit); }, 1, body);
}

Node* GraphTest::finish(Node* result) {
  Node* end = graph.make_node(Op::Return, Kind::Void, {result});
  code->end(end);
  code.reset();
  return end;
}

std::vector<Node*> GraphTest::all(Op op) const {
  std::vector<Node*> found;
  for (const Block* block : graph.blocks) {
    found.insert(found.end(), block->phis.begin(), block->phis.end());
    found.insert(found.end(), block->nodes.begin(), block->nodes.end());
    if (block->end != nullptr) found.push_back(block->end);
  }
  std::erase_if(found, [&](const Node* node) { return node->op != op; });
  return found;
}

size_t GraphTest::count_in_loops(Op op) {
  find_loops(graph);
  return std::ranges::count_if(all(op), [](const Node* node) { return node->block->loop != nullptr; });
}

int64_t compute(const Node& node, std::span<const int64_t> parameters) {
  if (node.op == Op::Constant) return node.constant;
  if (node.op == Op::Parameter) return parameters[node.constant];
  // An array stands for its length.
  if (node.op == Op::ArrayLength) return compute(*node.input(0), parameters);
  const __int128 a = compute(*node.input(0), parameters);
  const __int128 b = node.inputs.size() > 1 ? compute(*node.input(1), parameters) : 0;
  const bool is_long = node.input(0)->kind == Kind::Long;
  const auto distance = static_cast<int>(b & (is_long ? 63 : 31));
  const auto without_sign = [&](__int128 value) { return value & (is_long ? UINT64_MAX : UINT32_MAX); };
  const auto exact = [&]() -> __int128 {
    switch (node.op) {
      case Op::Add: return a + b;
      case Op::Sub: return a - b;
      case Op::Mul: return a * b;
      case Op::MulHigh: return a * b >> 64;
      case Op::Div: return a / b;
      case Op::Rem: return a % b;
      case Op::Neg: return -a;
      case Op::And: return a & b;
      case Op::Or: return a | b;
      case Op::Xor: return a ^ b;
      case Op::Shl: return a << distance;
      case Op::Shr: return a >> distance;
      case Op::Ushr: return without_sign(a) >> distance;
      case Op::Convert: return a;
      case Op::Equal: return a == b ? 1 : 0;
      case Op::Less: return a < b ? 1 : 0;
      case Op::Below: return without_sign(a) < without_sign(b) ? 1 : 0;
      default: throw std::invalid_argument(std::string(name_of(node.op)));
    }
  };
  return node.kind == Kind::Long ? static_cast<int64_t>(exact()) : static_cast<int32_t>(exact());
}

}  // namespace heddle::runtime::jit
