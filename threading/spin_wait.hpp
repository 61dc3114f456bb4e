#pragma once

namespace heddle::threading {

class Fiber;

/// One turn of a loop that waits for another fiber. That one is often ready on this very worker, so this yields if
/// the worker's fibers have been quick to give it back, or if the loop has gone on for long.
void spin_wait(Fiber& self);

/// The fiber has just got a monitor at a second attempt. If it soon finds one taken again, it parks without spinning.
void note_contention(Fiber& self);

}  // namespace heddle::threading
