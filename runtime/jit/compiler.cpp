#include "runtime/jit/compiler.hpp"

#include <algorithm>

#include "runtime/classes/watcher.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jit/code_cache.hpp"
#include "runtime/jit/ir/builder/refusal.hpp"
#include "runtime/jit/ir/history.hpp"
#include "runtime/jit/passes/passes.hpp"
#include "runtime/jit/reports.hpp"
#include "runtime/jit/state.hpp"
#include "threading/clock.hpp"

namespace heddle::runtime::jit {
namespace {

uint32_t size_of(const Graph& graph) {
  size_t size = 0;
  for (const Block* block : graph.blocks) size += block->nodes.size() + 1;
  return size;
}

/// Returns the constants that the code must hold whether or not it uses them, and notes which are the call sites.
std::vector<Node*> hold_assumptions(const Graph& graph, Assumptions& assumptions, InstalledCode& code) {
  std::vector<Node*> kept = graph.tokens();
  const auto keep = [&](Node* constant) {
    if (std::ranges::find(kept, constant) == kept.end()) kept.push_back(constant);
    return static_cast<uint32_t>(std::ranges::find(kept, constant) - kept.begin());
  };
  for (const auto& [site, target] : assumptions.call_site_targets)
    code.call_site_targets.emplace_back(keep(site), keep(target));
  std::ranges::sort(assumptions.not_overridden);
  std::ranges::unique_copy(assumptions.not_overridden, std::back_inserter(code.not_overridden));
  return kept;
}

void compile_once(Thread& compiler, const BuildRequest& request, std::vector<Ref>& objects) {
  const int64_t start_ns = threading::now_ns();
  Graph graph(objects, &compiler);
  graph.is_seeded = watcher != nullptr;
  graph.shows_objects = graph.is_seeded && !watcher->skims();
  Built built = build_graph(graph, compiler, request);
  optimise(graph);
  const uint32_t size = size_of(graph);

  auto code = std::make_unique<InstalledCode>();
  code->method = request.method;
  code->loop = request.loop;
  const std::vector<Node*> kept = hold_assumptions(graph, built.assumptions, *code);
  x64::MachineCode machine_code =
      x64::generate_code(graph, {shared.stubs, vm.heap->traits(), vm.loop_poll_interval}, kept, *code);
  code->skipped_locks = std::move(machine_code.skipped_locks);
  if (!request.loop) history_of(*request.method).compiled_size = size;
  if (const InstalledCode* result = install(std::move(code), machine_code, graph)) {
    report_compiled(*result, built.bytecode_size, threading::now_ns() - start_ns);
    dump_if_wanted(*result, graph, machine_code);
  }
}

}  // namespace

void compile(Thread& compiler, Method& method, std::optional<LoopEntry> loop, bool has_profile) {
  history_of(method).compilations++;
  const ExtraRoots objects(compiler);
  BuildRequest request{&method, loop, true, shared.config.deoptimise_every != 0 ? &shared.calls_until_trap : nullptr};
  request.has_profile = has_profile;
  std::optional<Bailout> failure;
  if (!method.is_leaf && !refusal_of(method).empty()) failure = Bailout{refusal_of(method), &method};
  // Each failure takes a method out of the next attempt, or all that were inlined.
  for (;; failure.reset()) {
    try {
      if (!failure) return compile_once(compiler, request, *objects);
    } catch (const Bailout& bailout) {
      failure = bailout;
    }
    if (failure->method == nullptr && std::exchange(request.inlines, false)) continue;
    Method& culprit = failure->method != nullptr ? *failure->method : method;
    if (!history_of(culprit).is_refused.exchange(true)) report_refused(culprit, failure->reason);
    if (&culprit == &method) return;
  }
}

}  // namespace heddle::runtime::jit
