#pragma once

#include <memory>

namespace heddle::threading {

class Carrier;

/// Runs carriers as long-lived oneTBB tasks. Never to be called on a fiber's stack.
class TbbThreads {
 public:
  TbbThreads();
  TbbThreads(const TbbThreads&) = delete;
  TbbThreads& operator=(const TbbThreads&) = delete;
  ~TbbThreads();

  /// Calls `body(carrier)` on a thread of its own. Returns false if TBB has none left.
  bool launch(void (*body)(Carrier&), Carrier& carrier);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::threading
