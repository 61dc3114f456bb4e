#include "threading/utilisation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace heddle::threading {
namespace {

TEST(Utilisation, MatchesACountOverEveryWindow) {
  constexpr int64_t kStep = 1000;
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  UtilisationMeter meter;
  std::vector<int64_t> paused_before{0};  // In steps.
  while (paused_before.size() < 60'000) {
    paused_before.resize(paused_before.size() + random() % 40, int64_t{paused_before.back()});
    const int64_t start = std::ssize(paused_before) - 1;
    const auto length = static_cast<int64_t>(random() % 200 == 0 ? random() % 300 : random() % 5);
    for (int64_t i = 0; i < length; ++i) paused_before.push_back(paused_before.back() + 1);
    meter.record_pause(start * kStep, (start + length) * kStep);
  }
  const auto curve = meter.curve(60'000 * kStep);
  ASSERT_EQ(curve.size(), 12U);
  for (const auto& [window_ns, utilisation] : curve) {
    const int64_t steps = window_ns / kStep;
    int64_t most = 0;
    for (size_t end = steps; end < paused_before.size(); ++end) {
      most = std::max(most, paused_before[end] - paused_before[end - steps]);
    }
    EXPECT_NEAR(utilisation, 1 - static_cast<double>(most) / static_cast<double>(steps), 1.0 / 1024) << window_ns;
  }
}

}  // namespace
}  // namespace heddle::threading
