#include "runtime/jit/wasm/function.hpp"

#include <algorithm>

#include "runtime/classfile/names.hpp"
#include "runtime/jit/ir/builder/ahead_of_time.hpp"
#include "runtime/jit/wasm/block_order.hpp"
#include "runtime/jit/wasm/expressions.hpp"
#include "runtime/jit/wasm/vector_loops.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

/// What browsers accept.
constexpr size_t kMostLocals = 49'000;
constexpr size_t kMostIndent = 20;

class FunctionWriter {
 public:
  FunctionWriter(const Method& method, Graph& graph, Linkage& linkage)
      : method_(method), graph_(graph), linkage_(linkage), expressions_(graph, linkage) {}

  std::string write() {
    declare();
    if (!roots_.empty()) line("(local.set $roots (call $push_roots (i32.const {})))", roots_.size() * sizeof(Ref));
    const std::vector<PlacedBlock> placed = place_blocks(graph_);
    for (const PlacedBlock& place : placed) {
      for (uint32_t i = 0; i < place.closed; i++) end_scope();
      for (auto scope = place.opened.rbegin(); scope != place.opened.rend(); ++scope) {
        line("{0} ${0}{1}", scope->is_loop ? "loop" : "block", scope->target->id);
        depth_++;
      }
      if (place.block != nullptr) write_block(*place.block, (&place)[1].block);
    }
    line("unreachable)");
    return text_ + '\n';
  }

 private:
  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += '\n' + std::string(2 * std::min(depth_, kMostIndent), ' ') +
             fmt::format(format, std::forward<Values>(values)...);
  }

  void end_scope() {
    depth_--;
    line("end");
  }

  void declare() {
    text_ = "(func " + linkage_.name_of(method_);
    size_t position = 0;
    const auto parameter = [&](Kind kind) {
      text_ += fmt::format(" (param $p{} {})", position++, bits_type_name(kind));
    };
    if (!method_.is_static()) parameter(Kind::Ref);
    for (const std::string_view type : classfile::parameters(method_.descriptor)) parameter(kind_of(value_type(type)));
    if (method_.result != BasicType::Void)
      text_ += fmt::format(" (result {})", bits_type_name(kind_of(method_.result)));

    size_t locals = 0;
    bool may_collect = false;
    for (const Block* block : graph_.blocks) {
      for (const auto* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) {
          may_collect |= node->op == Op::Call || node->is_allocation();
          if (node->kind == Kind::Void) continue;
          locals++;
          line("(local $v{} {})", node->id, type_name(node->kind));
          // The caller keeps a parameter, and what a routine makes is constant.
          if (node->kind == Kind::Ref && node->op != Op::Parameter && node->op != Op::CallRoutine) {
            roots_.emplace(node, roots_.size() * sizeof(Ref));
          }
        }
      }
    }
    for (const Loop* loop : find_loops(graph_)) {
      std::optional<VectorLoop> vectors = write_vector_loop(*loop, expressions_);
      if (!vectors || locals + vectors->locals.size() > kMostLocals) continue;
      locals += vectors->locals.size();
      for (const std::string& local : vectors->locals) line("{}", local);
      vector_loops_[&loop->preheader()] = std::move(vectors->lines);
    }
    if (locals > kMostLocals)
      throw Unsupported{"it has more values than WebAssembly allows", {{compress(&method_), 0}}};
    if (!may_collect) roots_.clear();
    if (!roots_.empty()) line("(local $roots i32)");
  }

  /// `next` is where control would fall to.
  void write_block(const Block& block, const Block* next) {
    for (const Node* phi : block.phis) keep(*phi);
    for (const Node* node : block.nodes) write_node(*node);
    const Node& end = *block.end;
    switch (end.op) {
      case Op::Goto:
        set_phis(block, *block.successors[0]);
        for (const std::string& text : vector_loops_[&block]) line("{}", text);
        return go(block, *block.successors[0], next);
      case Op::Branch:
        return branch(block, expressions_.value(end.input(0)), *block.successors[0], *block.successors[1], next);
      case Op::Catch: return branch(block, "(global.get $exception)", *block.successors[1], *block.successors[0], next);
      case Op::Switch: {
        std::string labels;
        for (const uint16_t successor : end.cases()) labels += label(block, *block.successors[successor]) + ' ';
        return line("(br_table {}{}{})", labels, label(block, *block.successors[0]), expressions_.inputs(end));
      }
      case Op::Return: return line("{}", leaving(expressions_.inputs(end)));
      case Op::Throw:
        if (!linkage_.propagates_exceptions) return line("unreachable");
        return line("(global.set $exception{}) {}", expressions_.inputs(end), leaving_with_exception());
      default: throw std::logic_error(fmt::format("the WebAssembly back end does not know {}", name_of(end.op)));
    }
  }

  void write_node(const Node& node) {
    if (node.op == Op::Call) return call(node);
    if (node.op == Op::CaughtException) {
      define(node, "(global.get $exception)");
      return line("(global.set $exception (i32.const 0))");
    }
    define(node, expressions_.operation(node));
    for (size_t i = 1; node.op == Op::NewArray && i < node.inputs.size(); i++) {
      line("(call $allocate_rows {} (i32.const {}) {})", expressions_.value(&node), i - 1,
           expressions_.value(node.input(i)));
    }
  }

  void define(const Node& node, const std::string& operation) {
    node.kind == Kind::Void ? line("{}", operation) : line("(local.set $v{} {})", node.id, operation);
    keep(node);
  }

  void keep(const Node& node) {
    const auto root = roots_.find(&node);
    if (root != roots_.end()) line("(i32.store offset={} (local.get $roots) (local.get $v{}))", root->second, node.id);
  }

  void call(const Node& node) {
    const Method& target = node.input(0)->metadata<Method>();
    if (target.name == classfile::kInitializerName) return line("{}", write_initialisation(target, linkage_));
    const std::string arguments = expressions_.inputs(node, 1);
    switch (supplied_as(target)) {
      case Supplied::No: define(node, fmt::format("(call {}{})", linkage_.name_of(target), arguments)); break;
      case Supplied::ArrayClone: return define(node, fmt::format("(call $clone{})", arguments));
      case Supplied::ArrayCopy:
        if (!linkage_.propagates_exceptions) return line("(if (call $copy{}) (then (unreachable)))", arguments);
        line("(global.set $exception (call $copy{}))", arguments);
    }
    const bool is_caught = node.block->end->op == Op::Catch && node.block->nodes.back() == &node;
    if (linkage_.propagates_exceptions && !is_caught) {
      line("(if (global.get $exception) (then {}))", leaving_with_exception());
    }
  }

  std::string leaving(const std::string& result) const {
    return fmt::format("{}(return{})", roots_.empty() ? "" : "(global.set $roots_end (local.get $roots)) ", result);
  }

  std::string leaving_with_exception() const {
    const Kind kind = kind_of(method_.result);
    return leaving(kind == Kind::Void ? "" : fmt::format(" ({}.const 0)", bits_type_name(kind)));
  }

  /// All are read before any is written.
  void set_phis(const Block& from, const Block& to) {
    const size_t edge = std::ranges::find(to.predecessors, &from) - to.predecessors.begin();
    std::vector<const Node*> changed;
    for (const Node* phi : to.phis) {
      if (phi->input(edge) == phi) continue;
      changed.push_back(phi);
      line("{}", expressions_.value(phi->input(edge)));
    }
    for (auto phi = changed.rbegin(); phi != changed.rend(); ++phi) line("local.set $v{}", (*phi)->id);
  }

  static std::string label(const Block& from, const Block& to) {
    return fmt::format("${}{}", to.is_loop_header && to.predecessors[1] == &from ? "loop" : "block", to.id);
  }

  void go(const Block& from, const Block& to, const Block* next) {
    if (is_side_exit(to)) return write_block(to, nullptr);
    if (&to != next) line("br {}", label(from, to));
  }

  void branch(const Block& from, const std::string& condition, const Block& if_true, const Block& if_false,
              const Block* next) {
    const bool inverts = !is_side_exit(if_true) && (is_side_exit(if_false) || &if_true == next);
    const Block& taken = inverts ? if_false : if_true;
    const std::string test = inverts ? fmt::format("(i32.eqz {})", condition) : condition;
    if (is_side_exit(taken)) {
      line("{} if", test);
      depth_++;
      write_block(taken, nullptr);
      end_scope();
    } else {
      line("(br_if {} {})", label(from, taken), test);
    }
    go(from, inverts ? if_true : if_false, next);
  }

  const Method& method_;
  Graph& graph_;
  Linkage& linkage_;
  Expressions expressions_;
  /// Offsets in the function's part of the stack of roots.
  std::unordered_map<const Node*, size_t> roots_;
  /// By the block that enters the loop.
  std::unordered_map<const Block*, std::vector<std::string>> vector_loops_;
  std::string text_;
  size_t depth_ = 1;
};

}  // namespace

std::string write_function(const Method& method, Graph& graph, Linkage& linkage) {
  return FunctionWriter(method, graph, linkage).write();
}

std::string write_initialisation(const Method& initialiser, Linkage& linkage) {
  return fmt::format("(if (i64.ne (global.get {0}.state) (i64.const 1)) (then (call {0}.once)))",
                     linkage.name_of(initialiser));
}

}  // namespace heddle::runtime::jit::wasm
