#include "threading/internal/recorder.hpp"

#include <algorithm>
#include <mutex>

namespace heddle::threading {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

uint64_t id_of(Fiber* fiber) {
  return fiber != nullptr && fiber->control().account != nullptr ? fiber->control().account->id() : 0;
}

/// Makes the timeline start where no worker's events are lost.
void trim(Timeline& timeline, int64_t complete_from_ns) {
  if (complete_from_ns == timeline.begin_ns) return;
  for (std::vector<Event>& events : timeline.workers) {
    timeline.dropped_events += std::erase_if(events, [&](const Event& e) { return e.time_ns <= complete_from_ns; });
    for (Event& event : events) {
      if (event.ready_ns <= complete_from_ns) event.waker = 0;
      event.since_ns = std::max(event.since_ns, complete_from_ns);
      event.ready_ns = std::max(event.ready_ns, complete_from_ns);
    }
  }
  std::erase_if(timeline.gaps, [&](const Timeline::Gap& gap) {
    if (gap.begin_ns <= complete_from_ns) complete_from_ns = std::max(complete_from_ns, gap.end_ns);
    return gap.end_ns <= complete_from_ns;
  });
  timeline.gaps.insert(timeline.gaps.begin(), {timeline.begin_ns, complete_from_ns});
}

}  // namespace

Recorder::Recorder(const Config& config)
    : pauses(config),
      wants_statistics_(config.statistics),
      kept_per_worker_((config.timeline_events + config.workers - 1) / config.workers),
      begin_ns_(now_ns()),
      throttle_(config.timeline_events, config.workers, begin_ns_) {
  while (shards_.size() < config.workers) shards_.push_back(std::make_unique<Shard>(kept_per_worker_));
}

Recorder::~Recorder() {
  for (const auto& shard : shards_) {
    while (shard->live != nullptr) delete std::exchange(shard->live, shard->live->next);
  }
}

/// If the throttle has closed since the caller looked, the spans come out empty.
int64_t Recorder::floor_ns(int64_t now) const { return std::min(throttle_.opened_ns(), now); }

Account& Recorder::open_account(unsigned shard_index, Fiber& fiber, int64_t now) {
  auto* account = new Account(opened_.fetch_add(1, kRelaxed) + 1, fiber.name(), shard_index, now);
  const uint64_t live = live_.fetch_add(1, kRelaxed) + 1;
  for (uint64_t peak = peak_.load(kRelaxed); peak < live && !peak_.compare_exchange_weak(peak, live, kRelaxed);) {
  }
  Shard& shard = *shards_[shard_index];
  const std::lock_guard guard(shard.lock);
  account->next = std::exchange(shard.live, account);
  if (account->next != nullptr) account->next->previous = account;
  return *(fiber.control().account = account);
}

void Recorder::close_account(Fiber& fiber) {
  const std::unique_ptr<Account> account(std::exchange(fiber.control().account, nullptr));
  ThreadTimes times = account->read(0, 0).times;
  live_.fetch_sub(1, kRelaxed);
  Shard& home = *shards_[account->shard];
  const std::lock_guard guard(home.lock);
  (account->previous != nullptr ? account->previous->next : home.live) = account->next;
  if (account->next != nullptr) account->next->previous = account->previous;
  if (kept_per_worker_ != 0) {
    // Each name has had an event, so one that makes way here is in no event that a timeline would hold.
    if (home.finished_names.size() == kept_per_worker_ * shards_.size()) home.finished_names.pop_front();
    home.finished_names.emplace_back(times.id, times.name);
  }
  if (wants_statistics_) home.finished.add(std::move(times));
}

void Recorder::spawned(Fiber& fiber, Fiber* by) {
  if (!throttle_.is_open()) return;
  const int64_t now = now_ns();
  open_account(by != nullptr ? by->worker().index() : 0, fiber, now).wake(id_of(by), WaitReason::None, now, now);
}

void Recorder::record_wake(Fiber& fiber, Fiber* by) {
  if (fiber.control().account == nullptr) return;
  const int64_t now = now_ns();
  fiber.control().account->wake(id_of(by), fiber.wait().reason, floor_ns(now), now);
}

void Recorder::record_start(unsigned worker, Fiber& fiber) {
  const int64_t now = now_ns();
  Account* account = fiber.control().account;
  append(worker, (account != nullptr ? *account : open_account(worker, fiber, now)).start(worker, floor_ns(now), now));
}

void Recorder::record_stop(unsigned worker, Fiber& fiber, Stop why) {
  if (fiber.control().account == nullptr) return skip(worker);
  const int64_t now = now_ns();
  append(worker, fiber.control().account->stop(why, fiber.wait().reason, floor_ns(now), now));
}

void Recorder::stole(unsigned worker) {
  if (!throttle_.is_open()) return skip(worker);
  Event event{};
  event.kind = Event::Kind::Steal;
  event.time_ns = now_ns();
  append(worker, event);
}

void Recorder::append(unsigned worker, const Event& event) {
  if (shards_[worker]->log.append(event) && !wants_statistics_) throttle_.spend(EventLog::kBatch, event.time_ns);
}

ThreadStatistics Recorder::statistics() {
  ThreadStatistics statistics;
  statistics.started = opened_.load(kRelaxed);
  statistics.peak = peak_.load(kRelaxed);
  std::vector<int64_t> busy_ns;
  ContentionTable::Entries contention;
  for (const auto& shard : shards_) {
    busy_ns.push_back(shard->log.add_to(statistics));
    shard->contention.add_to(contention);
  }
  statistics.most_contended = ContentionTable::worst(contention);

  const int64_t now = now_ns();
  ThreadFigures figures;
  for (const auto& shard : shards_) {
    const std::lock_guard guard(shard->lock);
    figures.merge(shard->finished);
    for (const Account* account = shard->live; account != nullptr; account = account->next) {
      auto [times, open, worker, is_current] = account->read(begin_ns_, now);
      if (open.kind == Event::Kind::Running) busy_ns[worker] += open.time_ns - open.since_ns;
      figures.add(std::move(times));
    }
  }
  figures.report(statistics);
  const auto elapsed_ns = static_cast<double>(std::max<int64_t>(now - begin_ns_, 1));
  for (const int64_t busy : busy_ns) statistics.utilisation.push_back(static_cast<double>(busy) / elapsed_ns);
  return statistics;
}

Timeline Recorder::timeline() {
  Timeline timeline;
  timeline.begin_ns = begin_ns_;
  int64_t complete_from_ns = begin_ns_;
  for (const auto& shard : shards_) {
    std::vector<Event>& events = timeline.workers.emplace_back();
    const uint64_t lost = shard->log.copy_to(events);
    if (lost != 0) complete_from_ns = std::max(complete_from_ns, events.front().time_ns);
    timeline.dropped_events += lost + shard->skipped.load(kRelaxed);
    for (const Event& event : events) {
      for (const uint64_t id : {event.fiber, event.waker}) timeline.names.try_emplace(id);
    }
  }

  const int64_t now = timeline.end_ns = now_ns();
  size_t room = kept_per_worker_;
  for (const auto& shard : shards_) {
    const std::lock_guard guard(shard->lock);
    for (const auto& [id, name] : shard->finished_names) {
      if (const auto wanted = timeline.names.find(id); wanted != timeline.names.end()) wanted->second = name;
    }
    for (const Account* account = shard->live; account != nullptr; account = account->next) {
      auto [times, open, worker, is_current] = account->read(floor_ns(now), now);
      const bool is_shown = is_current && (open.kind == Event::Kind::Running || room != 0);
      if (is_shown || timeline.names.contains(times.id)) timeline.names[times.id] = std::move(times.name);
      if (is_shown) timeline.workers[worker].push_back(open);
      if (is_shown && room != 0) --room;
      timeline.dropped_events += is_shown ? 0 : 1;
    }
  }
  timeline.names.erase(0);
  for (const Timeline::Gap& gap : throttle_.gaps(now)) timeline.gaps.push_back(gap);
  trim(timeline, complete_from_ns);
  pauses.copy_to(timeline);
  return timeline;
}

}  // namespace heddle::threading
