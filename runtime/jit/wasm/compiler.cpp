#include "runtime/jit/wasm/compiler.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/jit/ir/builder/ahead_of_time.hpp"
#include "runtime/jit/passes/passes.hpp"
#include "runtime/jit/wasm/assembler.hpp"
#include "runtime/jit/wasm/expressions.hpp"
#include "runtime/jit/wasm/function.hpp"
#include "runtime/jit/wasm/support.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

/// Takes out all that serves the interpreter and the VM, and runs the passes that do not speculate.
void optimise_ahead_of_time(Graph& graph) {
  for (Block* block : graph.blocks) {
    std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::Poll || node->op == Op::Fence; });
    for (Node* node : block->nodes) {
      node->state = nullptr;
      // They are only for the message.
      if (node->op == Op::CallRoutine) node->inputs = {};
    }
    block->end->state = nullptr;
  }
  remove_redundant_phis(graph);
  convert_branches_to_selects(graph);
  Reducer reducer(graph);
  number_values(reducer);
  for (Loop* loop : find_loops(graph)) hoist_invariants(reducer, *loop);
  remove_dead_code(graph);
}

class ModuleCompiler {
 public:
  explicit ModuleCompiler(Thread& thread) : thread_(thread), objects_(thread), linkage_(thread) {}

  Module compile(std::span<const Export> exports) {
    for (const Export& one : exports) add_export(one);
    // Building one may add others.
    for (size_t i = 0; i < functions_.size(); i++) build(functions_[i]);  // NOLINT(modernize-loop-convert)
    std::string text;
    for (const Export& one : exports) text += refusals_.empty() ? write_export(one) : "";
    for (Function& function : functions_) {
      if (refusals_.empty()) attempt_in(function, [&] { text += write(function); });
    }
    if (!refusals_.empty()) return {{}, refusals_};
    text += write_array_makers();
    text += linkage_.definitions();
    add_support(text, arithmetic_support());
    add_support(text, heap_support());
    return {"(module\n" + text + ")\n", {}};
  }

 private:
  struct Function {
    Method* method;
    /// The first calls that were found to lead to it, innermost first.
    std::vector<Location> callers;
    std::unique_ptr<Graph> graph = nullptr;
  };

  void refuse(std::string_view reason, std::vector<Location> places, const std::vector<Location>& callers) {
    places.insert(places.end(), callers.begin(), callers.end());
    std::string report = fmt::format("cannot compile {}: {}", describe(places[0]), reason);
    // A method that is inlined comes up more than once.
    if (std::ranges::any_of(refusals_, [&](const std::string& known) { return known.starts_with(report); })) return;
    for (size_t i = 1; i < places.size(); i++) report += "\n  called from " + describe(places[i]);
    refusals_.push_back(report);
  }

  template <typename Work>
  void attempt_in(const Function& function, Work work) {
    try {
      work();
    } catch (const Unsupported& refusal) {
      refuse(refusal.reason, refusal.places, function.callers);
    } catch (const Bailout& bailout) {
      refuse(bailout.reason, {{compress(function.method), 0}}, function.callers);
    }
  }

  void add(Method& method, const std::vector<Location>& callers) {
    if (supplied_as(method) != Supplied::No || !known_.insert(&method).second) return;
    functions_.push_back({&method, callers});
    if (method.name != classfile::kInitializerName) return;
    for (Method* earlier : initialisers_of_supertypes(*method.holder)) add(*earlier, callers);
  }

  void add_export(const Export& one) {
    Method& method = *one.method;
    const auto refuse_method = [&](std::string_view reason) { refuse(reason, {{compress(&method), 0}}, {}); };
    if (method.is_native()) return refuse_method("it is native");
    if (method.is_synchronized()) return refuse_method("it is synchronized");
    std::vector<std::string_view> types{classfile::return_descriptor(method.descriptor)};
    for (const std::string_view type : classfile::parameters(method.descriptor)) types.push_back(type);
    for (const std::string_view type : types) {
      if (type.ends_with(';')) return refuse_method(fmt::format("it takes or returns {}", source_name(type)));
      if (type.starts_with('[')) array_types_[type] = &load_type(thread_, *method.holder->loader, type);
    }
    add(method, {});
    for (Method* initialiser : initialisers_of(*method.holder)) add(*initialiser, {});
  }

  void build(Function& function) {
    Graph& graph = *(function.graph = std::make_unique<Graph>(*objects_, nullptr));
    attempt_in(function, [&] {
      build_graph(graph, thread_, {.method = function.method, .loop = {}, .is_ahead_of_time = true});
      for (const Block* block : graph.blocks) {
        linkage_.propagates_exceptions |= block->end->op == Op::Catch;
        for (const Node* node : block->nodes) {
          if (node->op != Op::Call) continue;
          std::vector<Location> callers = places_of(*node->state);
          callers.insert(callers.end(), function.callers.begin(), function.callers.end());
          add(node->input(0)->metadata<Method>(), callers);
        }
      }
      optimise_ahead_of_time(graph);
    });
  }

  std::string write(Function& function) {
    const Method& method = *function.method;
    std::string text = write_function(method, *function.graph, linkage_);
    function.graph.reset();
    if (method.name != classfile::kInitializerName) return text;
    // The state is 0 before, 1 after, and meanwhile the count of exported calls. An older count shows that it trapped.
    return text + fmt::format(R"((global {0}.state (mut i64) (i64.const 0))
(func {0}.once
  (if (i64.eq (global.get {0}.state) (global.get $export_calls)) (then (return)))
  (if (i64.ne (global.get {0}.state) (i64.const 0)) (then (unreachable)))
  (global.set {0}.state (global.get $export_calls)){1}
  (call {0}){2}
  (global.set {0}.state (i64.const 1)))
)",
                              linkage_.name_of(method), initialise(initialisers_of_supertypes(*method.holder)),
                              trap_if_thrown());
  }

  std::string initialise(const std::vector<Method*>& initialisers) {
    std::string text;
    for (const Method* initialiser : initialisers) text += "\n  " + write_initialisation(*initialiser, linkage_);
    return text;
  }

  std::string_view trap_if_thrown() const {
    return linkage_.propagates_exceptions ? "\n  (if (global.get $exception) (then (unreachable)))" : "";
  }

  std::string argument_from_host(std::string_view descriptor, const std::string& value) {
    const BasicType type = value_type(descriptor);
    if (type == BasicType::Boolean) return fmt::format("(i32.ne {} (i32.const 0))", value);
    if (type != BasicType::Object) return as_bits(kind_of(type), narrowed(type, value));
    return fmt::format("(call $expect {} (i32.const {}))", value, linkage_.number_of(*array_types_.at(descriptor)));
  }

  std::string write_export(const Export& one) {
    const Method& method = *one.method;
    std::string signature;
    std::string call = "(call " + linkage_.name_of(method);
    int position = 0;
    for (const std::string_view type : classfile::parameters(method.descriptor)) {
      signature += fmt::format(" (param $p{} {})", position, type_name(kind_of(value_type(type))));
      call += ' ' + argument_from_host(type, fmt::format("(local.get $p{})", position++));
    }
    const Kind result = kind_of(method.result);
    if (result != Kind::Void) signature += fmt::format(" (result {})", type_name(result));
    return fmt::format("(func {}.export (export {}){}\n  (call $enter_export){}\n  {}{}{})\n", linkage_.name_of(method),
                       quoted(one.name), signature, initialise(initialisers_of(*method.holder)),
                       from_bits(result, call + ')'), trap_if_thrown(), result == Kind::Ref ? "\n  (call $hold)" : "");
  }

  /// For the host, if the exports take or return arrays.
  std::string write_array_makers() {
    std::string text;
    std::set<uint32_t> written;
    for (const auto& [descriptor, outermost] : array_types_) {
      for (const Class* type = outermost; type->component != nullptr; type = type->component) {
        if (!written.insert(linkage_.number_of(*type)).second) continue;
        text += fmt::format(R"((func $new#{0} (export "new {1}") (param $length i32) (result i32)
  (call $enter_export)
  (call $hold (call $allocate (i32.const {0}) (local.get $length))))
)",
                            linkage_.number_of(*type), source_name(type->name));
      }
    }
    if (text.empty()) return text;
    return text +
           "(func $release.export (export \"release array\") (param $array i32)\n  (call $release (local.get "
           "$array)))\n";
  }

  Thread& thread_;
  ExtraRoots objects_;
  Linkage linkage_;
  std::deque<Function> functions_;
  std::set<const Method*> known_;
  /// Those in the exports' descriptors.
  std::map<std::string_view, const Class*> array_types_;
  std::vector<std::string> refusals_;
};

}  // namespace

Module compile_module(Thread& thread, std::span<const Export> exports) {
  return ModuleCompiler(thread).compile(exports);
}

}  // namespace heddle::runtime::jit::wasm
