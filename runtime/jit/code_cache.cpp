#include "runtime/jit/code_cache.hpp"

#include <algorithm>
#include <mutex>

#include "runtime/execution/known.hpp"
#include "runtime/execution/roots.hpp"
#include "runtime/jit/code_memory.hpp"
#include "runtime/jit/ir/history.hpp"
#include "runtime/jit/jit.hpp"
#include "runtime/jit/reports.hpp"
#include "threading/safepoint.hpp"

namespace heddle::runtime::jit {
namespace {

/// Before the code, ending in the pointer to its record.
constexpr size_t kPrefixSize = kCodeAlignment;

constinit KnownField<Object*> call_site_target{"java/lang/invoke/CallSite", "target"};

InstalledCode* first_loop_entry(const MethodHistory& history) {
  return static_cast<InstalledCode*>(history.loop_entries.load());
}

/// The lock is never held across a poll, so a safepoint needs none.
struct CodeCache final : RootSource {
  threading::SpinLock lock;
  std::vector<InstalledCode*> all;
  /// Parts of `all`.
  std::vector<InstalledCode*> with_young_objects;
  std::vector<InstalledCode*> with_call_sites;

  void visit_roots(gc::RootVisitor& /*visitor*/) override {}
  void sweep_weak_roots(const gc::Liveness& liveness) override;
};

CodeCache& cache = *new CodeCache;

void retire_locked(InstalledCode& code) {
  if (std::exchange(code.is_retired, true)) return;
  Method& method = *code.method;
  if (!code.loop) {
    method.is_compiled = false;
    method.compiled_entry = interpreter_entry;
    return;
  }
  MethodHistory& history = *method.history;
  InstalledCode* before = first_loop_entry(history);
  if (before == &code) {
    history.loop_entries = code.next_loop_entry;
    return;
  }
  while (before->next_loop_entry != &code) before = before->next_loop_entry;
  before->next_loop_entry = code.next_loop_entry.load();
}

void destroy(InstalledCode* code) {
  report_freed(*code);
  std::erase(cache.with_call_sites, code);
  free_code(const_cast<std::byte*>(code->start) - kPrefixSize, kPrefixSize + code->size);
  delete code;
}

/// Code that has lost an object can never run again: it has no frame, since a frame keeps them all.
void update_objects(InstalledCode& code, const gc::Liveness& liveness) {
  if (std::ranges::all_of(code.objects, [&](Ref& object) { return liveness.update(object); })) return;
  retire_locked(code);
  code.objects = {};
  code.call_site_targets.clear();
  code.is_invalid = true;
}

void CodeCache::sweep_weak_roots(const gc::Liveness& liveness) {
  if (!liveness.is_whole()) {
    std::erase_if(with_young_objects, [&](InstalledCode* code) {
      update_objects(*code, liveness);
      return std::ranges::none_of(code->objects, [&](Ref object) { return liveness.is_young(object); });
    });
    return;
  }
  with_young_objects.clear();
  std::erase_if(all, [&](InstalledCode* code) {
    // The collector may yet write to a root that it has been given, so the memory goes one collection later.
    if (code->is_retired && !code->seen_on_stack) {
      destroy(code);
      return true;
    }
    code->seen_on_stack = false;
    update_objects(*code, liveness);
    return false;
  });
}

void invalidate(InstalledCode& code, std::string_view cause) {
  if (std::exchange(code.is_invalid, true)) return;
  if (!code.is_retired) report_invalidated(code, cause);
  retire_locked(code);
  for (const Site& site : code.sites) x64::invalidate_site(code, site);
}

bool relies_on_other_target(const InstalledCode& code, Ref site) {
  return !code.is_invalid && std::ranges::any_of(code.call_site_targets, [&](const auto& known) {
    return code.objects[known.first] == site && call_site_target.get(site.get()) != code.objects[known.second].get();
  });
}

/// One who overrides a method or sets a target writes first, and then looks for dependent code.
bool assumptions_hold(const InstalledCode& code) {
  for (Method* method : code.not_overridden) method->has_dependent_code = true;
  return std::ranges::none_of(code.not_overridden, [](const Method* method) { return method->is_overridden.load(); }) &&
         std::ranges::none_of(code.call_site_targets, [&](const auto& known) {
           return relies_on_other_target(code, code.objects[known.first]);
         });
}

}  // namespace

void start_code_cache() { add_root_source(cache); }

const InstalledCode* install(std::unique_ptr<InstalledCode> owned, const x64::MachineCode& machine_code,
                             const Graph& graph) {
  std::byte* memory = allocate_code(kPrefixSize + machine_code.size);
  if (memory == nullptr) throw Bailout{"the memory for code is full"};
  InstalledCode& code = *owned;
  code.size = machine_code.size;
  machine_code.place_at(memory + kPrefixSize, code);
  reinterpret_cast<CompiledCode**>(memory + kPrefixSize)[-1] = &code;
  std::ranges::transform(machine_code.objects, code.objects.begin(),
                         [&](const Node* constant) { return Ref(graph.object_in(*constant)); });
  MethodHistory& history = history_of(*code.method);

  const std::lock_guard guard(cache.lock);
  if (!assumptions_hold(code)) {
    free_code(memory, kPrefixSize + code.size);
    return nullptr;
  }
  cache.all.push_back(owned.release());
  if (!code.objects.empty()) cache.with_young_objects.push_back(&code);
  if (!code.call_site_targets.empty()) cache.with_call_sites.push_back(&code);
  if (code.loop) {
    code.next_loop_entry = first_loop_entry(history);
    history.loop_entries = &code;
  } else {
    code.method->compiled_entry = code.start;
    code.method->is_compiled = true;
  }
  return &code;
}

void retire(InstalledCode& code) {
  const std::lock_guard guard(cache.lock);
  retire_locked(code);
}

InstalledCode& code_of(const Method& method) {
  return static_cast<InstalledCode&>(*static_cast<CompiledCode* const*>(method.compiled_entry.load())[-1]);
}

const InstalledCode* find_loop_entry(const Method& method, LoopEntry entry) {
  const MethodHistory* history = method.history;
  const InstalledCode* code = history != nullptr ? first_loop_entry(*history) : nullptr;
  while (code != nullptr && code->loop != entry) code = code->next_loop_entry;
  return code;
}

void call_site_changed(Thread& thread, Handle site) {
  const auto is_stale = [&](const InstalledCode* code) { return relies_on_other_target(*code, site.ref()); };
  if (const std::lock_guard guard(cache.lock); std::ranges::none_of(cache.with_call_sites, is_stale)) return;
  threading::stop_the_world(thread, threading::Cause::Deoptimization, [&] {
    for (InstalledCode* code : cache.with_call_sites) {
      if (!is_stale(code)) continue;
      if (!code->is_retired) history_of(*code->method).call_site_changes++;
      invalidate(*code, "a call site has a new target");
    }
  });
}

}  // namespace heddle::runtime::jit

namespace heddle::runtime {

void invalidate_dependent_code(Mutator& self, Method& method) {
  threading::stop_the_world(self, threading::Cause::Deoptimization, [&] {
    method.has_dependent_code = false;
    for (jit::InstalledCode* code : jit::cache.all) {
      if (std::ranges::find(code->not_overridden, &method) != code->not_overridden.end()) {
        jit::invalidate(*code, "a new class overrides a method");
      }
    }
  });
}

}  // namespace heddle::runtime
