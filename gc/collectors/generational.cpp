// A copying nursery in front of a compacted old space:
//
//     | survivors, by age | eden | survivors, by age | old |
//
// A young collection evacuates the eden and one side's survivors, which are always one address range. An object's age
// is the space that it lies in, so headers hold none. Cards find the old slots that name young objects. A whole
// collection slides everything into the old space.
//
// Under verification each side has an eden of its own, on the outside, and the idle side faults when it is touched.

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "gc/collector.hpp"
#include "gc/collectors/collectors.hpp"
#include "gc/spaces/cards.hpp"
#include "gc/spaces/copy_buffer.hpp"
#include "gc/tracing/compactor.hpp"
#include "gc/tracing/evacuator.hpp"

namespace heddle::gc {
namespace {

/// Unless `nursery` asks for more.
constexpr size_t kLargestEden = 512 * kMiB;
/// A program that asks for collections in a loop does not fault this much in again each time.
constexpr size_t kEdenAlwaysKept = 8 * kMiB;
/// Survivors of one age may fill this share of the nursery. The rest are promoted, since they would be dear to copy
/// again.
constexpr size_t kSurvivorDivisor = 4;

struct Layout {
  explicit Layout(const Config& config)
      : old(room_for_copies(config.max_heap + kReserveSize, config.threads)),
        eden(std::min(old, align_up(std::max(kLargestEden, config.nursery_size), kHugePageSize))),
        age(std::bit_floor(std::max(kHugePageSize, eden / kSurvivorDivisor / std::max(1U, config.tenure / 2)))),
        total(old + (config.verify ? 2 : 1) * eden + 2 * age * config.tenure) {}

  size_t old;
  size_t eden;
  size_t age;
  size_t total;
};

/// Element i of `ages` holds the objects that have survived i + 1 collections.
struct Side {
  std::vector<BumpSpace> ages;
  std::span<std::byte> range;

  RefRange refs() const { return {range.data(), range.data() + range.size()}; }
};

struct Targets {
  CopyTarget old;
  std::array<CopyTarget, kLongestTenure> ages;
};

class Scavenger : public Evacuator {
 public:
  static constexpr bool kGenerational = true;

  Scavenger(Collection& collection, RefRange condemned, const Side& from, const Side& to, size_t age_size,
            Targets& targets, ObjectStarts& starts)
      : Evacuator(condemned),
        from_(from.refs()),
        to_(to.refs()),
        old_(targets.old.space->begin(), targets.old.space->end()),
        promoted_(targets.old.space->top(), targets.old.space->end()),
        large_(collection.large().refs()),
        age_shift_(std::countr_zero(age_size) - kRefShift),
        tenure_(collection.plan().tenure),
        starts_(&starts),
        old_buffer_(targets.old) {
    for (unsigned age = 0; age < tenure_; ++age) age_buffers_[age] = CopyBuffer(targets.ages[age]);
  }

  [[gnu::always_inline]] bool keep(Ref& slot) {
    return evacuate(
        slot, [&](size_t size) __attribute__((always_inline)) {
          const unsigned age = from_.contains(slot) ? (from_.index_of(slot) >> age_shift_) + 1 : 0;
          // What a newly promoted object holds would be kept by its card until it was promoted too.
          if (age < tenure_ && !lies_in(promoted_, slot)) {
            if (std::byte* memory = age_buffers_[age].take(size)) return memory;
          }
          std::byte* memory = old_buffer_.take(size);
          starts_->note(memory);
          return memory;
        });
  }

  bool is_young(Ref kept) const { return to_.contains(kept); }

  void remember(Ref& slot) const {
    if (lies_in(old_, slot) || lies_in(large_, slot)) mark_card(card_of(&slot));
  }

  void finish() {
    old_buffer_.retire();
    for (CopyBuffer& buffer : age_buffers_) buffer.retire();
  }

 private:
  /// A root may be at any address, even one that no `Ref` reaches.
  static bool lies_in(RefRange range, const Ref& slot) {
    return reinterpret_cast<uintptr_t>(&slot) < kHeapAddressLimit &&
           range.contains(Ref(reinterpret_cast<const Object*>(&slot)));
  }

  RefRange from_;
  RefRange to_;
  RefRange old_;
  RefRange promoted_;
  RefRange large_;
  unsigned age_shift_;
  unsigned tenure_;
  ObjectStarts* starts_;
  CopyBuffer old_buffer_;
  std::array<CopyBuffer, kLongestTenure> age_buffers_;
};

class Generational final : public Collector {
 public:
  explicit Generational(const Config& config)
      : config_(config),
        traits_(card_marking_traits()),
        layout_(config),
        reservation_(layout_.total),
        idle_eden_(reservation_.take(config.verify ? layout_.eden : 0)),
        idle_(take_side()),
        eden_(reservation_.take(config.verify ? 0 : layout_.eden)),
        survivors_(take_side()),
        old_(place_old()),
        starts_({old_.begin(), old_.end()}) {}

  CollectorTraits traits() const override { return traits_; }
  Block claim(size_t bytes) override { return eden_.claim(bytes); }

  std::byte* adopt(std::span<const std::byte> objects, std::span<const uint32_t> starts) override {
    std::byte* const first = old_.claim(objects.size()).memory;
    if (first == nullptr) return nullptr;
    std::memcpy(first, objects.data(), objects.size());
    for (const uint32_t offset : starts) starts_.note(first + offset);
    return first;
  }

  CollectionResult collect(Collection& collection) override {
    set_idle_side_accessible(true);
    const size_t copied = collection.plan().is_young ? scavenge(collection) : compact(collection);
    eden_.clear();
    for (BumpSpace& space : survivors_.ages) space.clear();
    std::swap(survivors_, idle_);
    if (config_.verify) std::swap(eden_, idle_eden_);
    set_idle_side_accessible(false);
    return {.retained_bytes = retained(survivors_), .copied_bytes = copied};
  }

  void release_idle_memory(const Sizes& sizes) override {
    survivor_limit_ = sizes.budget / kSurvivorDivisor;
    // Twice the need, so that a nursery whose size wavers does not fault its pages in again and again.
    const size_t slack = sizes.is_trimming ? 0 : 2 * sizes.budget;
    eden_.release_beyond(std::max(slack, std::min(sizes.budget, kEdenAlwaysKept)));
    for (Side* side : {&survivors_, &idle_}) {
      for (BumpSpace& space : side->ages) space.release_beyond(slack / kSurvivorDivisor);
    }
    old_.release_beyond(sizes.is_trimming ? 0 : sizes.whole_threshold + slack);
  }

  std::vector<std::span<std::byte>> occupied() const override {
    std::vector<std::span<std::byte>> ranges{old_.occupied(), eden_.occupied()};
    for (const BumpSpace& space : survivors_.ages) ranges.push_back(space.occupied());
    return ranges;
  }

 private:
  Side take_side() {
    Side side{{}, reservation_.take(layout_.age * config_.tenure)};
    for (unsigned age = 0; age < config_.tenure; ++age) {
      side.ages.emplace_back(side.range.subspan(age * layout_.age, layout_.age));
    }
    return side;
  }

  std::span<std::byte> place_old() {
    if (config_.verify) eden_ = BumpSpace(reservation_.take(layout_.eden));
    return reservation_.take(layout_.old);
  }

  void set_idle_side_accessible(bool accessible) {
    if (!config_.verify) return;
    idle_eden_.set_accessible(accessible);
    for (BumpSpace& space : idle_.ages) space.set_accessible(accessible);
  }

  size_t retained(const Side& side) const {
    size_t bytes = old_.used();
    for (const BumpSpace& space : side.ages) bytes += space.used();
    return bytes;
  }

  size_t scavenge(Collection& collection) {
    Targets targets{.old = {&old_}, .ages = {}};
    for (unsigned age = 0; age < config_.tenure; ++age) {
      targets.ages[age].space = &idle_.ages[age];
      targets.ages[age].limit = survivor_limit_;
    }
    const std::span<std::byte> from = survivors_.range;
    const RefRange condemned(std::min(from.data(), eden_.begin()), std::max(from.data() + from.size(), eden_.end()));
    const size_t old_before = old_.used();
    Tracer tracer(collection, Scavenger(collection, condemned, survivors_, idle_, layout_.age, targets, starts_),
                  config_.order);
    scan_cards(collection, tracer);
    tracer.run();
    collection.sweep(tracer);
    return retained(idle_) - old_before;
  }

  /// The cards are cleaned first, and the tracer dirties those again that still have a young object.
  void scan_cards(Collection& collection, Tracer<Scavenger>& tracer) {
    Object* previous = nullptr;
    const auto add = [&](Object* object, std::span<std::byte> run) {
      const Shape& shape = object->shape();
      if (shape.kind == ShapeKind::ReferenceArray) {
        const std::span<Ref> slots = tail_slots(object, shape);
        Ref* const first = std::max(slots.data(), reinterpret_cast<Ref*>(run.data()));
        Ref* const last = std::min(slots.data() + slots.size(), reinterpret_cast<Ref*>(run.data() + run.size()));
        if (first < last) tracer.add({first, last});
      } else if (shape.is_reference()) {
        // Only a whole collection knows whether an old Reference is alive, so until then it holds its referent.
        tracer.follow(collection.references().referent(object));
        for_each_slot(object, [&](Ref& slot) { tracer.follow(slot); });
      } else if (shape.kind != ShapeKind::PrimitiveArray && std::exchange(previous, object) != object) {
        tracer.add(object);
      }
    };
    // The large ones are listed before anything is kept, since the tracer scans a young one itself.
    std::vector<std::pair<Object*, std::span<std::byte>>> large;
    for (const std::span<std::byte> run : take_dirty_runs(collection.large().occupied())) {
      for (Object* object : collection.large().kept_within(run)) large.emplace_back(object, run);
    }
    for (const std::span<std::byte> run : take_dirty_runs(old_.occupied())) {
      starts_.for_each_object(run, [&](Object* object) { add(object, run); });
    }
    for (const auto& [object, run] : large) add(object, run);
    collection.end_phase("cards");
  }

  size_t compact(Collection& collection) {
    std::vector<BumpSpace*> spaces{&old_};
    for (BumpSpace& space : survivors_.ages) spaces.push_back(&space);
    spaces.push_back(&eden_);
    const size_t moved = mark_and_compact(collection, spaces, &starts_);
    take_dirty_runs(old_.occupied());
    take_dirty_runs(collection.large().occupied());
    return moved;
  }

  const Config& config_;
  const CollectorTraits traits_;
  const Layout layout_;
  Reservation reservation_;
  BumpSpace idle_eden_;
  Side idle_;
  BumpSpace eden_;
  Side survivors_;
  BumpSpace old_;
  ObjectStarts starts_;
  size_t survivor_limit_ = 0;
};

constexpr std::array kParameters{
    Parameter{"tenure", "N", "how many collections an object survives in the nursery (default: 1)",
              [](std::string_view value, Config& config) { config.tenure = parse_count(value, 0, kLongestTenure); }},
};

}  // namespace

constinit const CollectorInfo kGenerational{
    .name = "generational",
    .summary = "copies a nursery, and compacts the old space when that has grown (the default)",
    .parameters = kParameters,
    .is_generational = true,
    .create = create_collector<Generational>,
};

}  // namespace heddle::gc
