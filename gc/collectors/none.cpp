// Allocates and never collects: the baseline that shows what the other collectors cost.

#include "gc/collector.hpp"
#include "gc/collectors/collectors.hpp"

namespace heddle::gc {
namespace {

class None final : public Collector {
 public:
  explicit None(const Config& config)
      : reservation_(space_size(config)), space_(reservation_.take(space_size(config))) {}

  bool can_collect() const override { return false; }
  Block claim(size_t bytes) override { return space_.claim(bytes); }
  CollectionResult collect(Collection& /*collection*/) override { return {space_.used(), 0}; }
  void release_idle_memory(const Sizes& /*sizes*/) override {}
  std::vector<std::span<std::byte>> occupied() const override { return {space_.occupied()}; }

 private:
  static size_t space_size(const Config& config) { return align_up(config.max_heap + kReserveSize, kHugePageSize); }

  Reservation reservation_;
  BumpSpace space_;
};

}  // namespace

constinit const CollectorInfo kNone{
    .name = "none",
    .summary = "allocates and never collects",
    .create = create_collector<None>,
    .create_sizing = create_fixed_sizing,
};

}  // namespace heddle::gc
