#include "runtime/seeded/tracker.hpp"

#include <cstring>

#include "runtime/classes/loader.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/thread_orders.hpp"
#include "runtime/seeded/prelude.hpp"

namespace heddle::runtime {
namespace {

using Action = WatchedSite::Action;
using Place = WatchedSite::Place;
using threading::FunctionRef;

/// A loop that has gone round this often with no change to memory is taken to spin.
constexpr uint32_t kRoundsOfSpin = 3;
constexpr Slot kMostCopiedSeen = 64;
constexpr int64_t kLockOffset = offsetof(Object, lock_word);

constinit KnownOffset thread_eetop{"java/lang/Thread", "eetop"};

/// Sets a variable for the length of a scope.
template <typename T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), outer_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  ~Scoped() { variable_ = outer_; }

 private:
  T& variable_;
  T outer_;
};

/// A step's operands, from its object on, in either tier.
class Operands {
 public:
  Operands(Thread& thread, const WatchedSite& site, const Slot* end) : site_(site) {
    if (end != nullptr) {
      first_ = site.place == Place::Address ? thread.frame->locals() + 1 : end - site.depth;
    } else {
      frame_ = CompiledFrame(thread.frame->last_compiled());
    }
  }

  /// Good until a collection. Null if one of them is an object that has not been allocated.
  const Slot* read() {
    if (!frame_) return first_;
    const Scope& scope = frame_.code().scopes[frame_.site().scope];
    const int first = site_.place == Place::Address ? 1 : scope.method->max_locals + scope.stack_depth - site_.depth;
    const std::span<const KeptValue> values = scope.values.in(frame_.code().values);
    // A site leaves out zeros.
    copy_ = {};
    for (auto value = values.rbegin(); value != values.rend() && value->place >= first; ++value) {
      if (value->source == KeptValue::Source::VirtualObject) return nullptr;
      Slot* slot = &copy_[value->place - first];
      const uint64_t bits = frame_.read(*value);
      slot_count(value->type) == 2 ? write_slots(slot, bits) : write_slots(slot, static_cast<Slot>(bits));
    }
    return copy_.data();
  }

 private:
  const WatchedSite& site_;
  const Slot* first_ = nullptr;
  CompiledFrame frame_;
  /// Enough for an object, an offset and two longs.
  std::array<Slot, 8> copy_;
};

/// Where the step reads or writes. Returns false if the instruction is about to throw.
[[gnu::always_inline]] inline bool locate(Step& step, const Slot* operands) {
  const WatchedSite& site = step.site;
  step.type = site.type;
  step.object = site.place == Place::Static ? site.field->holder->mirror().get() : read_slots<Object*>(operands);
  if (site.place == Place::Address) {
    step.offset = read_slots<int64_t>(operands + 1);
    return true;
  }
  if (step.object == nullptr) return false;
  if (site.place != Place::Element) {
    step.offset = site.field->offset;
    return true;
  }
  const Class& array = class_of(step.object);
  step.type = array.component->basic_type;
  step.offset = static_cast<int64_t>(Array::kDataOffset + (size_t{operands[1]} << array.element_shift));
  return operands[1] < static_cast<Slot>(static_cast<Array*>(step.object)->length);
}

/// Such an access is no step. Compiled code has made its checks before it comes here.
bool is_about_to_throw(Thread& thread, const WatchedSite& site, const Slot* operands_end) {
  Step step{site};
  return operands_end != nullptr && site.place != Place::None &&
         !locate(step, Operands(thread, site, operands_end).read());
}

template <typename Bits>
uint64_t load(uintptr_t address) {
  Bits bits;
  std::memcpy(&bits, reinterpret_cast<const void*>(address), sizeof bits);
  return bits;
}

/// Fills in the values, as the bits that lie in memory.
void foresee(Step& step, const Slot* operands) {
  const unsigned size = size_of(step.type);
  const uint64_t mask = ~uint64_t{0} >> (64 - 8 * size);
  const uintptr_t address = reinterpret_cast<uintptr_t>(step.object) + step.offset;
  step.before = size == 4   ? load<uint32_t>(address)
                : size == 8 ? load<uint64_t>(address)
                : size == 2 ? load<uint16_t>(address)
                            : load<uint8_t>(address);
  step.after = step.before;
  if (step.site.action == Action::Read) return;

  const unsigned slots = slot_count(step.type);
  const auto operand = [&](unsigned from_end) {
    const Slot* value = operands + step.site.depth - from_end * slots;
    return (slots == 2 ? read_slots<uint64_t>(value) : *value) & mask;
  };
  if (step.site.action == Action::Add) {
    step.after = (step.before + operand(1)) & mask;
  } else if (step.site.action == Action::Write || step.before == operand(2)) {
    step.after = operand(1);
  }
}

bool is_part_of_waiting(const Class& type) {
  return type.super == nullptr || type.name.ends_with("/misc/Unsafe") ||
         type.name == "java/util/concurrent/locks/LockSupport" || type.name == "java/util/concurrent/TimeUnit";
}

}  // namespace

std::unique_ptr<threading::Policy> start_tracking(Director& director) {
  auto dispatcher = std::make_unique<Dispatcher>(director);
  watcher = new Tracker(director, *dispatcher);
  return dispatcher;
}

Tracker& tracker() { return static_cast<Tracker&>(*watcher); }

/// A permutation of the 31-bit numbers, so no two objects share a hash until all are used.
uint32_t Tracker::next_hash() {
  constexpr uint32_t kMask = 0x7fffffff;
  uint32_t bits = ++hashes_ * 0x2c1b3c6d & kMask;
  bits = (bits ^ bits >> 15) * 0x297a2d39 & kMask;
  return bits != 0 ? bits ^ bits >> 15 : next_hash();
}

uint32_t Tracker::id_of(Object* object) {
  if (object == nullptr) return 0;
  if (object->identity_hash == 0) object->identity_hash = next_hash();
  return object->identity_hash;
}

uint64_t Tracker::location_of(Object* object, int64_t offset) {
  return (uint64_t{id_of(object)} << 33) + static_cast<uint64_t>(offset);
}

uint64_t Tracker::state_of(uint64_t location, BasicType type, uint64_t value) {
  if (type == BasicType::Object) value = id_of(from_bits<Object*>(value));
  return threading::Random(threading::Random(location).next() + value).next();
}

void Tracker::start(Thread& thread, Class& first) {
  program_loader_ = first.loader;
  if (!director_.started(first)) return begin(thread);
  dispatcher_.end_grant();
  stage_ = Stage::Prelude;
  prelude_thread_ = &thread;
}

bool Tracker::is_in_prelude(Thread& thread) const {
  return stage_ == Stage::Prelude && &thread == prelude_thread_ && !Dispatcher::runner_of(thread).is_quiet;
}

/// Returns false if the prelude has no room for another step.
bool Tracker::count_in_prelude(Thread& thread) {
  if (thread.compiled.steps_left == 0) {
    dispatcher_.end_grant();
    if (prelude_steps_ == kLongestPrelude) return false;
    dispatcher_.grant(thread, kLongestPrelude - prelude_steps_, prelude_steps_);
  }
  --thread.compiled.steps_left;
  return true;
}

bool Tracker::stays_in_prelude(Thread& thread, const WatchedSite& site, const Slot* operands_end) {
  if (site.place == Place::None && !site.is_back_edge()) return !ends_prelude(thread, site);
  return is_about_to_throw(thread, site, operands_end) || count_in_prelude(thread);
}

void Tracker::begin(Thread& thread) {
  dispatcher_.end_grant();
  // The library takes its random seeds from the clock. After a prelude, a large jump would make deadlines pass.
  const int64_t longest_delay_ns = stage_ == Stage::Prelude ? 100 * threading::kMicrosecond : 3600 * threading::kSecond;
  stage_ = Stage::Beginning;
  const Local exception(thread, take_exception(thread));
  dispatcher_.settle(Dispatcher::runner_of(thread));
  course_ = director_.begin(thread);
  thread.pending_exception = exception.ref();
  dispatcher_.end_grant();
  entropy_ = threading::Random(course_.seed);
  // Past those of the boot, and far enough from the end not to come round to them.
  hashes_ += static_cast<uint32_t>(entropy_.next() >> 35);
  dispatcher_.follow(course_, static_cast<int64_t>(entropy_.below(longest_delay_ns)));
  stage_ = Stage::Running;
}

inline void Tracker::take_step(Runner& runner, const WatchedSite& site) {
  const bool races = course_.racing_sites != nullptr && course_.racing_sites->contains(site.key);
  Interest interest = site.synchronises || site.action == Action::Outside ? Interest::Synchronising : Interest::None;
  if (std::exchange(runner.has_just_spawned, false) || races || site.action == Action::Park ||
      site.action == Action::Signal || site.action == Action::Initialise) {
    interest = Interest::Contended;
  }
  runner.site = site.key;
  dispatcher_.step(runner, interest);
}

inline void Tracker::report(const Runner& runner, const Step& step) {
  // The library's own values may be addresses or descriptors, and so may a long.
  const bool is_data = !step.site.in_library && step.type != BasicType::Object && step.type != BasicType::Long;
  dispatcher_.add_to_check(step.site.key + (is_data ? step.after << 32 ^ step.after : 0));
  if (course_.observer != nullptr) course_.observer->stepped(runner, step);
}

bool Tracker::executing(Thread& thread, const WatchedSite& site, const Slot* operands_end) {
  if (is_in_prelude(thread)) {
    if (stays_in_prelude(thread, site, operands_end)) return true;
    begin(thread);
  }
  Runner* runner = stepping(thread);
  if (runner == nullptr) dispatcher_.grant(thread, UINT32_MAX, quiet_steps_);
  if (runner == nullptr || site.action == Action::Clock) return true;
  if (site.place != Place::None) return access(*runner, site, operands_end);
  if (site.action == Action::Copy) {
    if (course_.observer != nullptr) report_copy(*runner);
    return true;
  }
  runner->location = 0;
  if (site.is_back_edge()) {
    dispatcher_.is_skimming() ? dispatcher_.skim(*runner) : go_round(*runner, site);
    obey_orders(thread);
  } else {
    take_step(*runner, site);
    if (site.action == Action::Outside) dispatcher_.disturb_state();
    if (site.action == Action::Park && wakes_spuriously(thread)) thread.park_permit = true;
  }
  report(*runner, {site});
  return true;
}

bool Tracker::access(Runner& runner, const WatchedSite& site, const Slot* operands_end) {
  if (dispatcher_.is_skimming()) {
    if (is_about_to_throw(*runner.thread, site, operands_end)) return true;
    dispatcher_.skim(runner);
    obey_orders(*runner.thread);
    return true;
  }
  Step step{site};
  Operands source(*runner.thread, site, operands_end);
  const Slot* operands = source.read();
  if (operands == nullptr) return false;
  if (!locate(step, operands)) return true;
  runner.location = location_of(step.object, step.offset);
  runner.writes = site.action != Action::Read;
  const uint64_t pauses = dispatcher_.pauses();
  take_step(runner, site);
  obey_orders(*runner.thread);
  if (pauses != dispatcher_.pauses()) {
    // The object may have moved.
    operands = source.read();
    locate(step, operands);
  }
  foresee(step, operands);
  if (step.after != step.before) {
    dispatcher_.change_state(state_of(runner.location, step.type, step.before) ^
                             state_of(runner.location, step.type, step.after));
  }
  report(runner, step);
  return true;
}

/// It gives no array a hash, since a run must be the same with no observer.
void Tracker::report_copy(const Runner& runner) {
  const auto report_range = [&](Slot array_slot, Slot first, Slot count, bool writes) {
    auto* array = from_bits<Array*>(array_slot);
    if (array == nullptr || array->identity_hash == 0 || !class_of(array).is_array()) return;
    const size_t end = std::min<size_t>(size_t{first} + std::min(count, kMostCopiedSeen), array->length);
    for (size_t index = first; index < end; ++index) {
      const auto offset = static_cast<int64_t>(Array::kDataOffset + (index << class_of(array).element_shift));
      course_.observer->copied(runner, location_of(array, offset), writes);
    }
  };
  Frame& frame = *runner.thread->frame;
  const Slot* arguments = frame.locals();
  if (!frame.method().is_static()) return report_range(arguments[0], 0, kMostCopiedSeen, false);
  report_range(arguments[0], arguments[1], arguments[4], false);
  report_range(arguments[2], arguments[3], arguments[4], true);
}

void Tracker::go_round(Runner& runner, const WatchedSite& site) {
  const uint32_t frame = runner.thread->depth();
  if (runner.loop == &site && runner.loop_frame == frame && runner.loop_state == dispatcher_.state()) {
    if (++runner.loop_rounds >= kRoundsOfSpin) return dispatcher_.spin(runner);
  } else if (runner.loop == nullptr || frame <= runner.loop_frame || site.action == Action::PollingLoop) {
    // A counted loop in a method that the polling loop calls is only part of one of its rounds.
    runner.loop = site.action == Action::PollingLoop ? &site : nullptr;
    runner.loop_frame = frame;
    runner.loop_rounds = 0;
    runner.loop_state = dispatcher_.state();
  }
  take_step(runner, site);
}

void Tracker::entering(Thread& thread, Handle object) {
  if (holds_lock(thread, object.get())) return;
  if (is_in_prelude(thread)) count_in_prelude(thread);
  Runner* runner = stepping(thread);
  if (runner == nullptr) return;
  if (dispatcher_.is_skimming()) return dispatcher_.skim(*runner);
  WatchedSite site{.action = Action::Lock, .synchronises = true};
  if (const Activation frame = thread.frames()) {
    // Naming a method takes longer than the rest of a step.
    LockingMethod& known = locking_methods_[compress(&frame.method()) / sizeof(Method) % locking_methods_.size()];
    const Method& method = frame.method();
    if (known.method != &method || method.holder->owner != nullptr) {
      known = {&method, site_key(method, 0), is_library(*method.holder)};
    }
    site.key = known.key + frame.bci();
    site.in_library = known.in_library;
  }
  runner->location = location_of(object.get(), kLockOffset);
  runner->writes = true;
  if (!site.in_library || runner->thread->locks.empty()) runner->lock_site = site.key;
  take_step(*runner, site);
  report(*runner, {site, object.get(), kLockOffset});
}

void Tracker::entered(Thread& thread, Object* object) {
  const Runner* runner = looked_at(thread);
  if (runner == nullptr) return;
  // Taking a monitor gives the object its hash whether or not anybody observes.
  const uint64_t location = location_of(object, kLockOffset);
  if (course_.observer != nullptr) course_.observer->acquired(*runner, location);
}

void Tracker::leaving(Thread& thread, Object* object) {
  const Runner* runner = looked_at(thread);
  if (runner == nullptr) return;
  const uint64_t location = location_of(object, kLockOffset);
  if (course_.observer != nullptr) course_.observer->released(*runner, location);
}

/// The library waits in loops, so only the program's own waits are worth waking.
bool Tracker::wakes_spuriously(Thread& thread) {
  Runner* runner = stepping(thread);
  if (runner == nullptr) return false;
  for (const Activation& frame : thread.frames()) {
    const Class& holder = *frame.method().holder;
    if (!is_part_of_waiting(holder)) return !is_library(holder) && dispatcher_.wakes_spuriously(*runner);
  }
  return false;
}

void Tracker::halting(int status) {
  if (Thread* thread = dispatcher_.current().thread; thread != nullptr && is_in_prelude(*thread)) begin(*thread);
  director_.halting(status);
}

void Tracker::ending(Thread& thread) {
  if (is_in_prelude(thread)) begin(thread);
  const Runner* runner = stepping(thread);
  if (runner == nullptr) return;
  if (thread.pending_exception) director_.uncaught(thread, thread.pending_exception.get());
  // `isAlive` reads this field, which the VM is about to clear.
  const uint64_t location = location_of(thread.object.get(), thread_eetop.offset());
  if (course_.observer != nullptr) course_.observer->released(*runner, location);
}

void Tracker::quickened(Method& method, uint32_t bci) {
  if (stage_ == Stage::Running) director_.quickened(method, bci);
}

void Tracker::compiled(Method& method) {
  if (stage_ == Stage::Running) director_.compiled(method);
}

void Tracker::run_quietly(Mutator& self, bool is_quiet, FunctionRef work) {
  struct GrantEnd {
    Dispatcher& dispatcher;
    ~GrantEnd() { dispatcher.end_grant(); }
  } const afterwards{dispatcher_};
  dispatcher_.end_grant();
  const Scoped quiet(Dispatcher::runner_of(self).is_quiet, is_quiet);
  work();
}

void Tracker::do_chore(Mutator& self, const Chore& chore, FunctionRef work) {
  if (stage_ == Stage::Beginning) director_.about_to_do(chore);
  const bool is_outermost = stepping(self) != nullptr;
  const uint64_t transitions = dispatcher_.transitions();
  run_quietly(self, true, work);
  if (is_outermost && transitions == dispatcher_.transitions()) director_.did(chore);
}

/// A loader that the program has made is part of the program.
void Tracker::load(Mutator& self, Loader& loader, std::string_view name, FunctionRef work) {
  if (&loader == program_loader_) {
    do_chore(self, {Chore::Kind::Load, name}, work);
    const Class* type = loader.find(name);
    if (stage_ == Stage::Running && type != nullptr && !is_library(*type)) {
      dispatcher_.add_to_check(digest_of(*type));
    }
    return;
  }
  if (stage_ == Stage::Beginning) director_.about_to_do({Chore::Kind::Load, name});
  run_quietly(self, Dispatcher::runner_of(self).is_quiet || loader.is_permanent(), work);
}

void Tracker::link(Mutator& self, Method& method, uint32_t bci, FunctionRef work) {
  do_chore(self, {Chore::Kind::Link, method.holder->name, method.holder, &method, bci}, work);
}

void Tracker::initialise(Mutator& self, Class& type, FunctionRef work) {
  const Chore chore{Chore::Kind::Initialise, type.name, &type};
  if (is_library(type)) return do_chore(self, chore, work);
  if (stage_ == Stage::Booting && director_.starts_with(type)) start(static_cast<Thread&>(self), type);
  const Method* initialiser = type.declared_method(classfile::kInitializerName, "()V");
  if (initialiser == nullptr || stage_ == Stage::Booting || stage_ == Stage::Beginning) {
    return do_chore(self, chore, work);
  }
  Runner& runner = Dispatcher::runner_of(self);
  run_quietly(self, false, [&] {
    if (stage_ == Stage::Running) {
      const WatchedSite site{.action = Action::Initialise, .in_library = false, .key = site_key(*initialiser, 0)};
      runner.location = 0;
      take_step(runner, site);
      report(runner, {site, type.mirror().get()});
    }
    const Scoped nesting(runner.initialisers, runner.initialisers + 1);
    work();
  });
}

}  // namespace heddle::runtime
