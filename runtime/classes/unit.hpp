#pragma once

#include <array>
#include <vector>

#include "gc/host.hpp"
#include "runtime/classes/metadata.hpp"
#include "runtime/classes/mutator.hpp"

namespace heddle::runtime {

struct Class;

/// Classes that are unloaded together, with their metadata and roots: those of one loader, or one hidden class.
///
/// A unit lives while a frame runs one of its methods or the collector finds an instance of one of its shapes. Its
/// token is such an instance, made for the purpose: the loader and each mirror hold it, and so keep the unit alive.
class Unit : public gc::RootGroup, public InMetadata {
 public:
  /// Registers the unit. A unit that is not permanent is deleted by the first collection that does not reach it, so
  /// the caller makes its token at once.
  explicit Unit(bool permanent);
  ~Unit() override;

  bool is_permanent() const { return permanent_; }
  Arena& arena() { return arenas_[0]; }
  /// For parsed class files. Running code seldom reads them, so they are kept off the pages that it does touch.
  Arena& file_arena() { return arenas_[permanent_ ? 1 : 0]; }
  std::span<const Arena> arenas() const { return arenas_; }

  /// Makes a root that lasts as long as the unit. Does not collect.
  Ref* add_root(Object* object);
  /// The only way to change such a root.
  static void set_root(Ref& root, Object* object);

  /// Keeps `other` alive for as long as this unit is. Does not collect.
  void depend_on(Unit& other);

  /// Null in a permanent unit.
  Object* token() const { return token_.get(); }
  /// Makes the token from `memory`, a fresh instance of Object.
  void make_token(Object* memory);

  /// Counts a class that has been loaded, or an array class, as the unit's.
  void add_class(const Class& type);

  /// Holds the error with which resolving `site` failed, or is null.
  const Ref* failure_of(const void* site);
  /// The first failure of a site is the one that stays. Does not collect.
  void record_failure(const void* site, Object* error);

  void visit_roots(gc::RootVisitor& visitor) override;

 private:
  friend void sweep_units(const gc::Liveness& liveness);

  const bool permanent_;
  std::array<Arena, 2> arenas_{Arena(), Arena()};
  threading::SpinLock lock_;
  /// The last one is filled up to `roots_used_`.
  MetadataVector<std::span<Ref>> root_blocks_;
  size_t roots_used_ = 0;
  MetadataVector<Unit*> dependencies_;
  MetadataMap<const void*, const Ref*> failures_;
  Ref token_;
  MetadataVector<const Class*> classes_;
};

/// Must precede the first unit.
void create_unit_registry();

/// Every unit, and every class that is not a primitive. For a caller beside which no other thread runs.
std::vector<Unit*> all_units();
std::vector<Class*> all_classes();

/// Shows the roots of the permanent units. For safepoints.
void visit_permanent_units(gc::RootVisitor& visitor);

/// Shows the roots of all units that may name young objects. For safepoints.
void visit_young_unit_roots(gc::YoungRootVisitor& visitor);

/// Deletes the units that a whole collection did not reach. Nothing may read a dead object after it.
void sweep_units(const gc::Liveness& liveness);

/// Whether `word` is the compressed address of a class that has not been unloaded.
bool is_loaded_class(uint32_t word);

struct ClassCounts {
  size_t loaded = 0;
  size_t unloaded = 0;
};
ClassCounts class_counts();

}  // namespace heddle::runtime
