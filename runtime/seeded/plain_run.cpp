// The director of a run that is given only a seed.

#include "runtime/seeded/tracker.hpp"

namespace heddle::runtime {
namespace {

/// Switches at about one synchronising step in eight, and after slices of any length. The library's waits and the
/// program's wake as they would in a plain run.
class Seeded final : public Director, Strategy {
 public:
  explicit Seeded(uint64_t seed) : seed_(seed), random_(~seed) {}

 private:
  Course begin(Thread& /*thread*/) override { return {seed_, this}; }
  bool skims() const override { return true; }

  const Actor& choose(const Choice& choice) override {
    if (choice.occasion == Occasion::Step && random_.below(8) != 0) return choice.current;
    return *choice.candidates[random_.below(choice.candidates.size())];
  }

  uint64_t turn_end(const Actor& actor) override { return actor.steps + 1 + random_.below(slice); }

  size_t choose_waiter(const Actor& /*waker*/, uint32_t /*ordinal*/, Actors waiters) override {
    return random_.below(waiters.size());
  }

  uint64_t seed_;
  threading::Random random_;
};

}  // namespace

Director& direct_by_seed(uint64_t seed) { return *new Seeded(seed); }

}  // namespace heddle::runtime
