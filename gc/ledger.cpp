#include "gc/ledger.hpp"

#include <algorithm>
#include <mutex>

#include "gc/buffer_supply.hpp"

namespace heddle::gc {
namespace {

/// A small budget gets small buffers, so that idle workers do not hold most of it.
constexpr size_t kFewestBuffersPerWorker = 8;
/// Under stress, old objects must move now and then too.
constexpr uint64_t kStressCyclesPerWhole = 8;

}  // namespace

Ledger::Ledger(const Config& config, unsigned workers, Collector& collector, LargeSpace& large)
    : config_(config), workers_(workers), collector_(collector), large_(large), sizing_(create_sizing(config)) {
  start_cycle({}, 0);
}

Block Ledger::claim_object(size_t bytes, size_t overdraft) {
  const std::lock_guard guard(lock_);
  if (!admits(bytes, overdraft)) return {};
  return book(bytes >= kLargeObjectSize ? large_.claim(bytes) : collector_.claim(bytes), bytes);
}

Block Ledger::claim_buffer(size_t unused) {
  const std::lock_guard guard(lock_);
  const Block block = admits(buffer_size_, 0) ? book(collector_.claim(buffer_size_), buffer_size_) : Block();
  if (block) statistics_.allocated_bytes -= unused;
  return block;
}

std::byte* Ledger::adopt(std::span<const std::byte> objects, std::span<const uint32_t> starts) {
  const std::lock_guard guard(lock_);
  if (used_ + objects.size() > config_.max_heap) return nullptr;
  std::byte* memory = nullptr;
  if (objects.size() < kLargeObjectSize) {
    memory = collector_.adopt(objects, starts);
  } else if ((memory = large_.claim(objects.size()).memory) != nullptr) {
    large_.publish(static_cast<Object*>(std::memcpy(memory, objects.data(), objects.size())));
  }
  if (memory == nullptr) return nullptr;
  for (size_t* bytes : {&used_, &retained_, &live_, &whole_threshold_}) *bytes += objects.size();
  limit_ = std::min(limit_ + objects.size(), config_.max_heap);
  return memory;
}

void Ledger::put_off_collections(bool put_off) {
  const std::lock_guard guard(lock_);
  limit_ = put_off ? config_.max_heap : std::min(used_ + budget_, config_.max_heap);
}

Block Ledger::book(Block block, size_t bytes) {
  if (block) {
    used_ += bytes;
    statistics_.allocated_bytes += bytes;
  }
  return block;
}

void Ledger::abandon(size_t bytes) {
  const std::lock_guard guard(lock_);
  statistics_.allocated_bytes -= bytes;
}

bool Ledger::charge(size_t bytes) {
  const std::lock_guard guard(lock_);
  charged_ += bytes;
  return admits(0, 0);
}

bool Ledger::is_whole_collection_due() const {
  const std::lock_guard guard(lock_);
  if (config_.stress_bytes != 0 && (statistics_.collections + 1) % kStressCyclesPerWhole == 0) return true;
  return retained_ > whole_threshold_;
}

void Ledger::record_collection(Observation observation, bool was_parallel, size_t request) {
  const std::lock_guard guard(lock_);
  ++statistics_.collections;
  statistics_.whole_collections += observation.was_young ? 0 : 1;
  statistics_.parallel_collections += was_parallel ? 1 : 0;
  statistics_.copied_bytes += observation.copied_bytes;
  observation.allocated_bytes = used_ - retained_;
  start_cycle(observation, request);
}

void Ledger::start_cycle(const Observation& observation, size_t request) {
  used_ = retained_ = observation.retained_bytes;
  charged_ = 0;
  if (!observation.was_young) live_ = std::min(retained_, config_.max_heap);
  const size_t room = config_.max_heap - std::min(retained_, config_.max_heap);

  Sizes sizes = sizing_->resize(observation);
  if (config_.nursery_size != 0) sizes.budget = config_.nursery_size;
  if (config_.stress_bytes != 0) sizes.budget = config_.stress_bytes;
  sizes.budget = std::min(sizes.budget, room);
  // Old garbage may not squeeze the nursery into less than a quarter of the room that the live objects leave.
  whole_threshold_ = sizes.whole_threshold =
      std::min(sizes.whole_threshold, config_.max_heap - (config_.max_heap - live_) / 4);
  buffer_size_ = std::min(BufferSupply::kLargestBlock, align_up(sizes.budget / (kFewestBuffersPerWorker * workers_)));
  // A request that can never fit does not grow the heap.
  budget_ = request <= room ? std::min(sizes.budget + request, room) : sizes.budget;
  limit_ = std::min(retained_ + budget_, config_.max_heap);

  collector_.release_idle_memory(sizes);
  large_.release_idle(sizes.is_trimming ? 0 : budget_);
}

void Ledger::record_phases(std::span<const threading::Phase> phases) {
  const std::lock_guard guard(lock_);
  for (const threading::Phase& phase : phases) statistics_.phases[std::string(phase.name)].record(phase.nanoseconds);
}

void Ledger::record_page_faults(int64_t nanoseconds) {
  const std::lock_guard guard(lock_);
  statistics_.page_fault_ns.record(nanoseconds);
}

size_t Ledger::used() const {
  const std::lock_guard guard(lock_);
  return std::min(used_, limit_);
}

size_t Ledger::capacity() const {
  const std::lock_guard guard(lock_);
  return std::max(limit_, config_.initial_heap);
}

Statistics Ledger::statistics() const {
  const std::lock_guard guard(lock_);
  return statistics_;
}

}  // namespace heddle::gc
