#include "threading/internal/contention_table.hpp"

#include <algorithm>
#include <mutex>

namespace heddle::threading {
namespace {

void add(Contention& sum, uint64_t count, int64_t blocked_ns, int64_t longest_ns) {
  sum.count += count;
  sum.blocked_ns += blocked_ns;
  sum.longest_ns = std::max(sum.longest_ns, longest_ns);
}

}  // namespace

void ContentionTable::record(uint64_t key, int64_t blocked_ns, const std::function<void(Contention&)>& describe) {
  const std::lock_guard guard(lock_);
  const auto [entry, is_new] = entries_.try_emplace(key);
  if (is_new) describe(entry->second);
  add(entry->second, 1, blocked_ns, blocked_ns);
}

void ContentionTable::add_to(Entries& sum) const {
  const std::lock_guard guard(lock_);
  for (const auto& [key, own] : entries_) {
    const auto [entry, is_new] = sum.try_emplace(key, own);
    if (!is_new) add(entry->second, own.count, own.blocked_ns, own.longest_ns);
  }
}

std::vector<Contention> ContentionTable::worst(const Entries& entries) {
  std::vector<Contention> all;
  for (const auto& entry : entries) all.push_back(entry.second);
  std::ranges::sort(all, std::greater{}, &Contention::blocked_ns);
  all.resize(std::min(all.size(), ThreadStatistics::kMostContendedKept));
  return all;
}

}  // namespace heddle::threading
