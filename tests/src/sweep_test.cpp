#include "src/sweep/sweep.hpp"

#include <numeric>

#include "src/sweep/hotspot_log.hpp"
#include "src/sweep/report/estimate.hpp"
#include "src/sweep/report/figures.hpp"
#include "tests/src/fixtures.hpp"

namespace heddle::cli {
namespace {

class SweepFiles : public InEmptyFolder {
 protected:
  static Plan plan_of(const std::string& text) {
    write_file("s.toml", text);
    return read_plan("s.toml");
  }
};

TEST_F(SweepFiles, AnAxisMultipliesOnlyWhatItAffects) {
  const std::vector<Configuration> cells = expand(plan_of(R"(
      program = "--jit off -ea -jar 'my app.jar' x"
      hotspot = true
      [matrix]
      gc = ["plain", "tuned:size={size}"]
      size = [1, 2]
      heap = "8m"
      args = "a b")"));
  ASSERT_EQ(cells.size(), 4U);
  EXPECT_EQ(describe(cells[0].axes), "vm=hotspot heap=8m args=a b");
  EXPECT_EQ(cells[0].arguments(), (Words{"-ea", "-Xmx8m", "-jar", "my app.jar", "x", "a", "b"}));
  EXPECT_EQ(describe(cells[1].axes), "vm=heddle gc=plain heap=8m args=a b");
  EXPECT_EQ(cells[3].arguments(),
            (Words{"--jit", "off", "-ea", "--gc", "tuned:size=2", "-Xmx8m", "-jar", "my app.jar", "x", "a", "b"}));
}

TEST_F(SweepFiles, AMistakeIsNamedWithItsLine) {
  write_file("jdk/lib/modules");
  write_file("jdk/release", "JAVA_VERSION=\"17\"\n");
  std::string deep = "a";
  for (int i = 0; i < 9000; ++i) deep += ".a";
  const std::string ten = " = [0,1,2,3,4,5,6,7,8,9]\n";
  const std::pair<std::string, const char*> cases[] = {
      {"repetition = 3", "s.toml:2: unknown key 'repetition'; did you mean 'repetitions'?"},
      {"repetitions = 0", "s.toml:2: 'repetitions' must be a whole number from 1"},
      {"timeout = '5m'", "s.toml:2: 'timeout' must be a number of seconds"},
      {"schema = 2", "s.toml:2: 'schema' must be 1"},
      {"hotspot = yes", "s.toml:2:11: "},
      {"[matrix]\nwrokers = [1]", "s.toml:3: unknown axis 'wrokers'; did you mean 'workers'?"},
      {"[matrix]\ntimeout = 1", "s.toml:3: 'timeout' is no axis"},
      {"[matrix]\nheap = '1g'\nworkers = [1,\n0]\nargs = 1", "s.toml:5: --workers 0: expected a whole number"},
      {"[matrix]\ngc = 'semi'\nworkers = 1", "s.toml:3: unknown collector 'semi'"},
      {"[matrix]\nworkers = []", "s.toml:3: the axis 'workers' has no values"},
      {"[matrix]\nworkers = [1, 1]", "s.toml:3: 'workers' has the value '1' twice"},
      {"[matrix]\nworkers = [[1]]", "s.toml:3: 'workers' must be a string, a number or a list"},
      {"[matrix]\noptions = 'ea'", "s.toml:3: 'ea' is no option"},
      {"[matrix]\nstats = 'f'", "s.toml:3: --stats is set by the sweep"},
      {"[report]\nbaseline = 'vm=hedle'", "s.toml:2: unknown value in the baseline 'hedle'; did you mean 'heddle'?"},
      {"[report]\nfigures = ['wall_ms']", "s.toml:2: unknown figure 'wall_ms'; did you mean 'wall_ns'?"},
      {"[matrix]\na" + ten + "b" + ten + "c" + ten + "d" + ten + "e" + ten, "s.toml:7: 'e' takes the matrix past"},
      {"repetitions = 100000\n[matrix]\nworkers = [1, 2]", "100000 repetitions of 2 configurations pass the limit"},
      {deep + " = 1", "s.toml:2: unknown key 'a'"},
      {deep + '.' + deep + " = 1", "'s.toml' holds more than the limit"},
  };
  for (const auto& [text, message] : cases) {
    const std::string error = error_of([&text = text] {
      Sweep sweep(plan_of("program = '--jdk jdk Main'\n" + text));
      sweep.check({1, 2});
    });
    EXPECT_TRUE(error.starts_with(message)) << error;
  }
}

TEST(SweepLists, KeepParametersWithTheirValue) {
  EXPECT_EQ(split_values("fifo, steal:slice=1ms,batch=4,fair:slice=off,lifo"),
            (Words{"fifo", "steal:slice=1ms,batch=4", "fair:slice=off", "lifo"}));
}

TEST(HotSpotLogs, AreReadInTheFormsOfJdk17And25) {
  HotSpotLog log;
  log.add_line("[7000ns] Using G1");
  log.add_line("[90000ns] GC(4) Pause Full (System.gc()) 4M->4M(40M) 0.009ms");
  log.add_line(R"([100000ns] Safepoint "G1CollectFull", Time since last: 7 ns, Reaching safepoint: 30 ns, )"
               "Cleanup: 3 ns, At safepoint: 9967 ns, Total: 10000 ns");
  log.add_line(R"([130000ns] Safepoint "ThreadDump", Time since last: 7 ns, Reaching safepoint: 50 ns, )"
               "At safepoint: 4940 ns, Leaving safepoint: 10 ns, Total: 5000 ns, Threads: 0 runnable, 10 total");
  EXPECT_EQ(log.collections, 5U);
  EXPECT_EQ(log.safepoints.all.time_to_safepoint_ns.mean(), 40);
  EXPECT_EQ(log.safepoints.by_cause[static_cast<size_t>(threading::Cause::Gc)].pause_ns.mean(), 10'000);
  EXPECT_EQ(log.safepoints.utilisation.curve(50'000).back().second, 0.7);
}

TEST(Estimates, UseTheRanksOfTheBinomialTables) {
  for (const auto& [count, rank] : {std::pair{1, 1}, {5, 1}, {6, 1}, {9, 2}, {20, 6}, {100, 40}, {10'000, 4902}}) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    const Estimate estimate = median_of(values);
    EXPECT_EQ(estimate.value, (count + 1) / 2.0);
    EXPECT_EQ(estimate.low, rank);
    EXPECT_EQ(estimate.high, count + 1 - rank);
  }
  EXPECT_FALSE(ratio_of({1, 1, 1}, {1, 0, 2}));
}

TEST(Figures, TakeTheirUnitFromTheirName) {
  EXPECT_EQ(format_figure("safepoints.pause_ns.p99", 1500), "1.50 us");
  EXPECT_EQ(format_figure("safepoints.pause_ns.count", 1500), "1,500");
  EXPECT_EQ(format_figure("metrics.live_bytes", 2048), "2.00 KiB");
  EXPECT_EQ(title_of("safepoints.time_to_safepoint_ns.p999"), "time to safepoint p99.9");
}

}  // namespace
}  // namespace heddle::cli
