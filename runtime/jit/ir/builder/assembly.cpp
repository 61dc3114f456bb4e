#include "runtime/jit/ir/builder/assembly.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/jit/ir/layout.hpp"

namespace heddle::runtime::jit {
namespace {

Kind bits_kind(Kind kind) { return kind == Kind::Float ? Kind::Int : kind == Kind::Double ? Kind::Long : kind; }

const Class* loaded_type(const Class& context, std::string_view descriptor) {
  if (descriptor.front() == '[') {
    const Class* component = loaded_type(context, descriptor.substr(1));
    return component != nullptr ? component->array_class.load() : nullptr;
  }
  if (descriptor.front() != 'L') return &primitive_class(value_type(descriptor));
  const std::string_view name = classfile::class_name_of(descriptor);
  // No other loader can give these names another meaning.
  return (name.starts_with("java/") ? boot_loader() : *context.loader).find(name);
}

}  // namespace

Facts declared_facts(const Class& context, std::string_view descriptor) {
  const BasicType type = value_type(descriptor);
  if (type != BasicType::Object || descriptor == "Ljava/lang/Object;") return Facts::any(type);
  const Class* declared = loaded_type(context, descriptor);
  return declared == nullptr || declared->element().is_interface() ? Facts::any(type)
                                                                   : Facts::instance_or_null(*declared);
}

Assembly::Assembly(Graph& graph, Thread& compiler, const BuildRequest& request)
    : Reducer(graph), compiler(compiler), request(request) {
  start(*graph.make_block());
}

const BytecodeFlow& Assembly::flow_of(Method& method) {
  return flows_.try_emplace(&method, graph(), method, request.is_ahead_of_time).first->second;
}

void Assembly::start(Block& block) {
  graph().blocks.push_back(&block);
  block.order = next_order_++;
  enter(block);
}

void Assembly::go_on(Block* block) {
  if (block == nullptr) return leave();
  block->order = next_order_++;
  resume(*block);
}

Block* Assembly::suspend() {
  Block* left = block();
  leave();
  return left;
}

void Assembly::suspend_to(Exits& exits, Node* value) {
  if (block() != nullptr) exits.push_back({suspend(), value});
}

std::vector<Block*> Assembly::fan_out(Node* node, std::span<const float> shares) {
  std::vector<Block*> successors;
  for (const float share : shares)
    successors.emplace_back(graph().make_block())->frequency = block()->frequency * share;
  end(node, successors);
  for (Block* successor : successors) start(*successor);
  leave();
  return successors;
}

std::pair<Block*, Block*> Assembly::fork(Test test, float probability) {
  if (block() == nullptr || test.is_always(true)) return {suspend(), nullptr};
  if (test.is_always(false)) return {nullptr, suspend()};
  const float if_condition = test.is_negated ? 1 - probability : probability;
  const std::vector<Block*> sides =
      fan_out(graph().make_node(Op::Branch, Kind::Void, {test.condition}), std::array{if_condition, 1 - if_condition});
  return {sides[test.is_negated ? 1 : 0], sides[test.is_negated ? 0 : 1]};
}

Block& Assembly::join(std::span<Block* const> blocks) {
  Block& meeting = *graph().make_block();
  meeting.frequency = 0;
  for (Block* from : blocks) {
    meeting.frequency += from->frequency;
    resume(*from);
    jump(meeting);
  }
  return meeting;
}

Node* Assembly::merge(const Exits& exits) {
  go_on(exits.size() == 1 ? exits[0].block : nullptr);
  if (exits.size() < 2) return exits.empty() ? nullptr : exits[0].value;
  std::vector<Block*> blocks;
  blocks.reserve(exits.size());
  for (const Exit& exit : exits) blocks.push_back(exit.block);
  Block& meeting = join(blocks);
  Node* value = exits[0].value;
  if (std::any_of(exits.begin(), exits.end(), [&](const Exit& exit) { return exit.value != value; })) {
    value = graph().make_phi(meeting, value->kind, exits.size());
    for (size_t i = 0; i < exits.size(); i++) value->inputs[i] = exits[i].value;
  }
  start(meeting);
  return value;
}

void Assembly::finish() {
  std::sort(graph().blocks.begin(), graph().blocks.end(), [](Block* a, Block* b) { return a->order < b->order; });
}

Node* Assembly::as_bits(Node* value) {
  return is_real(value->kind) ? add(Op::Reinterpret, bits_kind(value->kind), {value}) : value;
}

Node* Assembly::from_bits(Kind kind, Node* bits) { return is_real(kind) ? add(Op::Reinterpret, kind, {bits}) : bits; }

Test Assembly::is_instance(Node* object, Node* type, bool if_null, const Class* hint) {
  Node* node = graph().make_node(Op::InstanceOf, Kind::Int, {object, type}, if_null ? 1 : 0);
  node->class_hint = hint;
  return test(add(node));
}

Node* Assembly::make_load(Aliasing aliasing, BasicType type, Node* base, Node* index, int32_t offset) {
  const std::array inputs{base, index};
  Node* node = graph().make_node(Op::Load, kind_of(type), std::span(inputs).first(index != nullptr ? 2 : 1), offset);
  node->aliasing = aliasing;
  node->type = type;
  node->facts = Facts::any(type);
  return node;
}

Node* Assembly::make_store(Aliasing aliasing, BasicType type, Node* base, Node* index, int32_t offset, Node* value) {
  Node* node = index != nullptr ? graph().make_node(Op::Store, Kind::Void, {base, index, value}, offset)
                                : graph().make_node(Op::Store, Kind::Void, {base, value}, offset);
  node->aliasing = aliasing;
  node->type = type;
  node->needs_barrier = type == BasicType::Object && aliasing != Aliasing::Private;
  return node;
}

Node* Assembly::marker_frame() {
  return load(Aliasing::Private, BasicType::Long, graph().context(), context_to(&Thread::frame));
}

Node* Assembly::store_in_scratch(std::span<Node* const> values, size_t skipped) {
  Node* frame = marker_frame();
  int32_t offset = sizeof(Frame);
  for (size_t i = 0; i < values.size(); i++) {
    const BasicType type = type_of(values[i]->kind);
    if (i >= skipped) add(make_store(Aliasing::Private, type, frame, nullptr, offset, values[i]));
    offset += static_cast<int32_t>(size_of(type));
  }
  return frame;
}

Node* Assembly::call_leaf(const void* function, Kind result, std::span<Node* const> arguments, bool writes) {
  Node* call = graph().make_node(Op::CallLeaf, bits_kind(result), arguments, reinterpret_cast<int64_t>(function));
  call->is_ordered = writes;
  return from_bits(result, add(call));
}

Node* Assembly::call_leaf_native(const Method& method, std::span<Node* const> arguments) {
  const auto plus = [&](Node* address, int64_t offset) {
    return binary(Op::Add, address, graph().constant(Kind::Long, offset));
  };
  Node* slots = plus(store_in_scratch(arguments), sizeof(Frame));
  return call_leaf(reinterpret_cast<const void*>(NativeEntry{method.native}), kind_of(method.result),
                   std::array{plus(graph().context(), context_to_thread()), slots}, true);
}

std::vector<Node*> Assembly::parameters() {
  const Method& method = *request.method;
  std::vector<Facts> known;
  std::vector<Kind> kinds;
  if (!method.is_static()) {
    kinds.push_back(Kind::Ref);
    known.push_back(method.holder->is_interface() ? Facts::any(Kind::Ref) : Facts::instance_or_null(*method.holder));
    known.back().min = 1;
  }
  for (const std::string_view parameter : classfile::parameters(method.descriptor)) {
    kinds.push_back(kind_of(value_type(parameter)));
    // Bytecode may pass any int for a narrower parameter.
    known.push_back(kinds.back() == Kind::Ref ? declared_facts(*method.holder, parameter) : Facts::any(kinds.back()));
  }
  std::vector<Node*> values;
  int32_t offset = sizeof(Frame);
  for (size_t i = 0; i < kinds.size(); offset += static_cast<int32_t>(size_of(type_of(kinds[i++])))) {
    values.push_back(request.passes_directly(i)
                         ? add(Op::Parameter, bits_kind(kinds[i]), {}, static_cast<int64_t>(i))
                         : load(Aliasing::Private, type_of(bits_kind(kinds[i])), marker_frame(), offset));
    if (kinds[i] == Kind::Ref) values.back()->facts = known[i];
  }
  for (size_t i = 0; i < kinds.size(); i++) values[i] = from_bits(kinds[i], values[i]);
  return values;
}

}  // namespace heddle::runtime::jit
