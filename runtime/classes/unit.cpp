#include "runtime/classes/unit.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_set>

#include "runtime/classes/class.hpp"

namespace heddle::runtime {
namespace {

constexpr size_t kSmallestRootBlock = 8;
constexpr size_t kLargestRootBlock = 1024;

struct Registry : InMetadata {
  threading::SpinLock lock;
  MetadataVector<Unit*> permanent;
  MetadataVector<Unit*> collectable;
  std::unordered_set<uint32_t, std::hash<uint32_t>, std::equal_to<>, MetadataAllocator<uint32_t>> classes;
  MetadataVector<Ref*> young_roots;
  std::atomic<size_t> loaded = 0;
  std::atomic<size_t> unloaded = 0;
};

HEDDLE_SAVED Registry* registry = nullptr;

}  // namespace

Unit::Unit(bool permanent) : permanent_(permanent) {
  const std::lock_guard guard(registry->lock);
  (permanent ? registry->permanent : registry->collectable).push_back(this);
}

Unit::~Unit() {
  for (const std::span<Ref> block : root_blocks_) free_metadata(block.data(), block.size_bytes());
}

Ref* Unit::add_root(Object* object) {
  const std::lock_guard guard(lock_);
  if (root_blocks_.empty() || roots_used_ == root_blocks_.back().size()) {
    const size_t size = root_blocks_.empty() ? kSmallestRootBlock : std::min(kLargestRootBlock, 2 * roots_used_);
    root_blocks_.emplace_back(MetadataAllocator<Ref>().allocate(size), size);
    roots_used_ = 0;
  }
  Ref& root = root_blocks_.back()[roots_used_++];
  set_root(root, object);
  return &root;
}

void Unit::set_root(Ref& root, Object* object) {
  root = Ref(object);
  const std::lock_guard guard(registry->lock);
  registry->young_roots.push_back(&root);
}

void Unit::depend_on(Unit& other) {
  if (other.permanent_ || &other == this) return;
  const std::lock_guard guard(lock_);
  if (std::find(dependencies_.begin(), dependencies_.end(), &other) == dependencies_.end()) {
    dependencies_.push_back(&other);
  }
}

void Unit::make_token(Object* memory) {
  auto& shape = arena().make<gc::Shape>();
  shape.instance_size = memory->shape().instance_size;
  shape.owner = this;
  memory->shape_word = shape.word();
  set_root(token_, memory);
}

void Unit::add_class(const Class& type) {
  const std::lock_guard guard(registry->lock);
  registry->loaded += type.file != nullptr ? 1 : 0;
  registry->classes.insert(type.word());
  if (!permanent_) classes_.push_back(&type);
}

const Ref* Unit::failure_of(const void* site) {
  const std::lock_guard guard(lock_);
  const auto found = failures_.find(site);
  return found == failures_.end() ? nullptr : found->second;
}

void Unit::record_failure(const void* site, Object* error) {
  const Ref* root = add_root(error);
  const std::lock_guard guard(lock_);
  failures_.emplace(site, root);
}

void Unit::visit_roots(gc::RootVisitor& visitor) {
  visitor.visit(token_);
  for (const std::span<Ref> block : root_blocks_) visitor.visit(block);
  for (Unit* dependency : dependencies_) visitor.keep(*dependency);
}

void create_unit_registry() { registry = new Registry; }

std::vector<Unit*> all_units() {
  std::vector<Unit*> units(registry->permanent.begin(), registry->permanent.end());
  units.insert(units.end(), registry->collectable.begin(), registry->collectable.end());
  return units;
}

std::vector<Class*> all_classes() {
  std::vector<Class*> classes(registry->classes.size());
  std::ranges::transform(registry->classes, classes.begin(), expand<Class>);
  return classes;
}

void visit_permanent_units(gc::RootVisitor& visitor) {
  for (Unit* unit : registry->permanent) unit->visit_roots(visitor);
}

void visit_young_unit_roots(gc::YoungRootVisitor& visitor) {
  std::erase_if(registry->young_roots, [&](Ref* root) {
    visitor.visit(*root);
    return !visitor.kept_young();
  });
}

void sweep_units(const gc::Liveness& liveness) {
  registry->young_roots.clear();
  std::erase_if(registry->collectable, [&](Unit* unit) {
    if (liveness.is_live(*unit)) return false;
    for (const Class* type : unit->classes_) {
      registry->unloaded += type->file != nullptr ? 1 : 0;
      registry->classes.erase(type->word());
    }
    delete unit;
    return true;
  });
}

bool is_loaded_class(uint32_t word) {
  const std::lock_guard guard(registry->lock);
  return registry->classes.contains(word);
}

ClassCounts class_counts() { return {registry->loaded, registry->unloaded}; }

}  // namespace heddle::runtime
