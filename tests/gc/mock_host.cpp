#include "tests/gc/mock_host.hpp"

#include <cstdlib>
#include <new>
#include <sstream>
#include <utility>

#include "gc/collectors/collectors.hpp"
#include "threading/scheduler.hpp"

namespace heddle::gc {
namespace {

class TestFiber final : public threading::Fiber {
 public:
  explicit TestFiber(std::function<void(Fiber&)> body) : body_(std::move(body)) {}
  void run() override { body_(*this); }

 private:
  std::function<void(Fiber&)> body_;
};

}  // namespace

MockShapes& MockShapes::get() {
  static auto* const shapes = new (reserve_low(sizeof(MockShapes), kShapeAddressLimit).data()) MockShapes;
  return *shapes;
}

Ref Mutator::make(const Shape& shape, size_t bytes, int32_t length, UseReserve use_reserve) {
  if (void* memory = heap.try_allocate(fiber.worker().index(), bytes)) {
    return Ref(initialize_object(memory, shape, bytes, length));
  }
  return Ref(heap.allocate(fiber, shape, bytes, length, use_reserve));
}

bool Mutator::push(Ref& root) {
  const Ref head = make(MockShapes::get().pair);
  if (!head) return false;
  store(head, MockShapes::kLeft, root);
  root = head;
  return true;
}

void Mutator::await_collection() {
  for (const unsigned before = host.collections; host.collections == before;) make(MockShapes::get().wide);
}

MockHost::MockHost(const Config& config, unsigned workers) : heap(config, *this, workers), workers_(workers) {
  heap.set_reference_layout(MockShapes::kLayout);
  MockShapes::get().unloadable.owner = groups.data();
}

void MockHost::run(const std::function<void(Mutator&)>& body, unsigned fibers) {
  std::deque<TestFiber> running;
  std::atomic<unsigned> unfinished{fibers};
  threading::SchedulerHooks hooks;
  // Few stacks and short slices, so that fibers are switched and their stacks moved in the middle of an allocation.
  threading::Scheduler scheduler(
      {.workers = workers_, .slice_ns = 200 * threading::kMicrosecond, .stack_pool_size = 2 * size_t{workers_}}, hooks);
  for (unsigned index = 0; index < fibers; ++index) {
    const std::span<Ref> roots = roots_.emplace_back();
    scheduler.spawn(running.emplace_back([&, roots, index](threading::Fiber& self) {
      Mutator mutator{*this, heap, self, roots, index};
      body(mutator);
      if (--unfinished == 0) scheduler.stop();
    }));
  }
  scheduler.run();
}

void MockHost::visit_roots(RootVisitor& visitor) {
  for (auto& roots : roots_) {
    visitor.visit(roots);
    visitor.visit(roots.front());  // A host may show a root twice.
  }
  if (kept_group != nullptr) visitor.keep(*kept_group);
}

void MockHost::visit_young_roots(YoungRootVisitor& visitor) {
  visit_roots(visitor);
  for (MockGroup& group : groups) {
    if (group.live) visitor.visit(group.root);
  }
}

void MockHost::sweep_weak_roots(const Liveness& liveness) {
  if (!liveness.update(roots_.front().front())) std::abort();  // A strong root may be passed as a weak one too.
  for (Ref& root : weak_roots) {
    if (!liveness.update(root)) root = Ref();
  }
  for (MockGroup& group : groups) group.live = liveness.is_live(group);
}

void MockHost::collected(threading::Fiber& self, bool references_pending) {
  ++collections;
  told_of_pending = references_pending;
  if (after_collection) after_collection(self);
}

std::vector<std::string> collectors_under_test() {
  std::vector<std::string> names;
  for (const CollectorInfo* collector : collectors()) {
    if (collector != &kNone) names.emplace_back(collector->name);
  }
  const char* plugins = std::getenv("HEDDLE_COLLECTORS");
  std::istringstream paths(plugins != nullptr ? plugins : "");
  for (std::string path; paths >> path;) names.push_back(path);
  return names;
}

Config small_heap(size_t max_heap, std::string_view collector) {
  Config config;
  config.max_heap = max_heap;
  parse_collector(collector, config);
  return config;
}

}  // namespace heddle::gc
