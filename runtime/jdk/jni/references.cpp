#include "runtime/jdk/jni/references.hpp"

#include <deque>
#include <mutex>

#include "runtime/execution/roots.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::runtime::jni {
namespace {

struct RootPool {
  threading::SpinLock lock;
  std::deque<Ref> roots;
  std::vector<Ref*> free;
  bool may_have_young = false;
};

class GlobalReferences final : public RootSource {
 public:
  RootPool& pool(jobjectRefType kind) { return kind == JNIGlobalRefType ? strong_ : weak_; }

  void visit_roots(gc::RootVisitor& visitor) override {
    for (Ref& root : strong_.roots) visitor.visit(root);
  }

  void visit_young_roots(gc::YoungRootVisitor& visitor) override {
    if (!strong_.may_have_young) return;
    visit_roots(visitor);
    strong_.may_have_young = visitor.kept_young();
  }

  void sweep_weak_roots(const gc::Liveness& liveness) override {
    if (!std::exchange(weak_.may_have_young, false) && !liveness.is_whole()) return;
    for (Ref& root : weak_.roots) {
      if (!liveness.update(root)) root = Ref();
      weak_.may_have_young |= liveness.is_young(root);
    }
  }

 private:
  RootPool strong_;
  RootPool weak_;
};

GlobalReferences& globals() {
  static GlobalReferences& shared = *new GlobalReferences;  // Never destroyed: fibers run while the process exits.
  return shared;
}

}  // namespace

jobject new_global(Object* object, jobjectRefType kind) {
  if (object == nullptr) return nullptr;
  RootPool& pool = globals().pool(kind);
  const std::lock_guard guard(pool.lock);
  if (pool.free.empty()) pool.free.push_back(&pool.roots.emplace_back());
  Ref* root = pool.free.back();
  pool.free.pop_back();
  *root = Ref(object);
  pool.may_have_young = true;
  return reinterpret_cast<jobject>(reinterpret_cast<uintptr_t>(root) | kind);
}

void delete_global(jobject reference) {
  if (reference == nullptr) return;
  if (kind_of(reference) < JNIGlobalRefType) fatal("native code deleted a local JNI reference as a global one");
  RootPool& pool = globals().pool(kind_of(reference));
  const std::lock_guard guard(pool.lock);
  *global_root(reference) = Ref();
  pool.free.push_back(global_root(reference));
}

void register_global_roots() { add_root_source(globals()); }

jobject LocalReferences::add(Object* object) {
  if (object == nullptr) return nullptr;
  size_t index = roots_.size();
  if (!free_.empty() && free_.back() >= base()) {
    index = free_.back();
    free_.pop_back();
    roots_[index] = Ref(object);
  } else {
    roots_.emplace_back(object);
  }
  return reinterpret_cast<jobject>(index << kKindBits | JNILocalRefType);
}

void LocalReferences::remove(jobject reference) {
  if (kind_of(reference) != JNILocalRefType || !contains(reference)) return;
  const size_t index = index_of(reference);
  if (std::exchange(roots_[index], Ref()) && index >= base()) free_.push_back(static_cast<uint32_t>(index));
}

void LocalReferences::pop_to(size_t depth) {
  roots_.resize(bases_[depth]);
  bases_.resize(depth);
  while (!free_.empty() && free_.back() >= roots_.size()) free_.pop_back();
}

}  // namespace heddle::runtime::jni
