#include "runtime/jit/ir/builder/builder.hpp"

#include "runtime/jit/ir/builder/parser.hpp"

namespace heddle::runtime::jit {
namespace {

void leave_by(Assembly& code, Op op, const Exit& exit) {
  code.go_on(exit.block);
  Graph& graph = code.graph();
  code.end(exit.value != nullptr ? graph.make_node(op, Kind::Void, {code.as_bits(exit.value)})
                                 : graph.make_node(op, Kind::Void));
}

}  // namespace

Built build_graph(Graph& graph, Thread& compiler, const BuildRequest& request) {
  Assembly code(graph, compiler, request);
  Method& method = *request.method;
  graph.keep(*method.holder);
  if (method.is_leaf && !request.is_ahead_of_time) {
    Node* result = code.call_leaf_native(method, code.parameters());
    leave_by(code, Op::Return, {code.suspend(), method.result != BasicType::Void ? result : nullptr});
  } else {
    Parser parser(code, method, nullptr);
    request.loop ? parser.parse_from(*request.loop) : parser.parse(code.parameters());
    for (const Exit& exit : parser.returns) leave_by(code, Op::Return, exit);
    for (const Exit& exit : parser.throws) leave_by(code, Op::Throw, exit);
  }
  code.finish();
  return std::move(code.built);
}

}  // namespace heddle::runtime::jit
