// A collector plug-in that copies only where copying pays. The heap is a set of regions. A region that the last
// collection found mostly alive is marked in place, and every other one is evacuated.
//
// docs/gc-plugins.md walks through it.

#include <algorithm>
#include <array>
#include <vector>

#include "gc/plugin.hpp"

namespace {

using namespace heddle::gc;

constexpr size_t kRegionSize = kHugePageSize;

/// A region stays in place if at least this percentage of it was alive.
unsigned dense_percent = 75;

struct Region {
  enum class Fate : uint8_t { Untouched, Evacuate, Mark };

  explicit Region(std::span<std::byte> range) : space(range) {}

  BumpSpace space;
  /// What the last collection marked in it or copied to it.
  size_t live_bytes = 0;
  Fate fate = Fate::Untouched;
  /// For `Mark`: a bit for each address at which an object may start.
  std::vector<bool> marks;
};

class RegionTable {
 public:
  explicit RegionTable(size_t count) : reservation_(count * kRegionSize) {
    while (regions_.size() < count) regions_.emplace_back(reservation_.take(kRegionSize));
  }

  std::vector<Region>& all() { return regions_; }
  const std::vector<Region>& all() const { return regions_; }
  RefRange refs() const { return {regions_.front().space.begin(), regions_.back().space.end()}; }
  Region& region_of(Ref ref) { return regions_[refs().index_of(ref) / (kRegionSize / kObjectAlignment)]; }

  /// From the open region, or else from an empty one.
  Block claim(size_t bytes) {
    if (const Block block = open_ != nullptr ? open_->space.claim(bytes) : Block()) return block;
    const auto empty = std::ranges::find_if(regions_, [](const Region& region) { return region.space.used() == 0; });
    if (empty == regions_.end()) return {};
    open_ = &*empty;
    return open_->space.claim(bytes);
  }

  /// The next claim starts a new region.
  void close() { open_ = nullptr; }

 private:
  Reservation reservation_;
  std::vector<Region> regions_;
  Region* open_ = nullptr;
};

/// Tells the tracing loop what keeping an object means.
class MarkOrCopy : public Evacuator {
 public:
  static constexpr bool kParallel = false;

  explicit MarkOrCopy(RegionTable& table) : Evacuator(table.refs()), table_(&table) {}

  bool condemns(Ref ref) const {
    return Evacuator::condemns(ref) && table_->region_of(ref).fate != Region::Fate::Untouched;
  }

  bool keep(Ref& slot) {
    const bool is_new = is_marked_in_place(slot) ? mark(slot) : copy(slot);
    if (is_new) table_->region_of(slot).live_bytes += size_of(slot.get());
    return is_new;
  }

  bool update(Ref& slot) const { return is_marked_in_place(slot) ? bit_of(slot) : Evacuator::update(slot); }

 private:
  bool is_marked_in_place(Ref ref) const { return table_->region_of(ref).fate == Region::Fate::Mark; }

  std::vector<bool>::reference bit_of(Ref ref) const {
    std::vector<bool>& marks = table_->region_of(ref).marks;
    return marks[table_->refs().index_of(ref) % marks.size()];
  }

  bool mark(Ref ref) {
    if (bit_of(ref)) return false;
    bit_of(ref) = true;
    return true;
  }

  bool copy(Ref& slot) {
    return evacuate(slot, [&](size_t size) { return table_->claim(size).memory; });
  }

  RegionTable* table_;
};

class Regions final : public Collector {
 public:
  /// Room to copy everything, and for the unused end of each region.
  explicit Regions(const Config& config) : table_(2 * (config.max_heap + config.max_heap / 8) / kRegionSize + 8) {}

  Block claim(size_t bytes) override { return table_.claim(bytes); }

  CollectionResult collect(Collection& collection) override {
    table_.close();
    choose_fates();
    collection.end_phase("choose");

    Tracer tracer(collection, MarkOrCopy(table_), collection.config().order);
    tracer.run();
    collection.sweep(tracer);

    CollectionResult result{};
    for (Region& region : table_.all()) {
      if (region.live_bytes == 0) region.space.clear();
      result.retained_bytes += region.space.used();
      if (region.fate == Region::Fate::Untouched) result.copied_bytes += region.live_bytes;
    }
    table_.close();
    return result;
  }

  void release_idle_memory(const Sizes& sizes) override {
    size_t spared = 0;
    for (Region& region : table_.all()) {
      if (region.space.used() == 0 && (spared += kRegionSize) > 2 * sizes.budget) region.space.release_beyond(0);
    }
  }

  std::vector<std::span<std::byte>> occupied() const override {
    std::vector<std::span<std::byte>> ranges;
    for (const Region& region : table_.all()) {
      if (region.space.used() != 0) ranges.push_back(region.space.occupied());
    }
    return ranges;
  }

 private:
  void choose_fates() {
    for (Region& region : table_.all()) {
      const bool is_dense = 100 * region.live_bytes >= dense_percent * kRegionSize;
      region.fate = region.space.used() == 0 ? Region::Fate::Untouched
                    : is_dense               ? Region::Fate::Mark
                                             : Region::Fate::Evacuate;
      region.marks = std::vector<bool>(is_dense ? kRegionSize / kObjectAlignment : 0);
      region.live_bytes = 0;
    }
  }

  RegionTable table_;
};

constexpr std::array kParameters{
    Parameter{"dense", "PERCENT", "how much of a region must be alive for it to stay in place (default: 75)",
              [](std::string_view value, Config& /*config*/) { dense_percent = parse_count(value, 1, 100); }},
};

}  // namespace

HEDDLE_GC_PLUGIN(.name = "regions", .summary = "evacuates sparse regions and marks dense ones in place",
                 .parameters = kParameters, .largest_heap = 9 * kGiB, .create = create_collector<Regions>);
