#include <array>
#include <nlohmann/json.hpp>

#include "src/files/output_file.hpp"
#include "src/stats/usage_meter.hpp"
#include "src/units.hpp"
#include "tests/src/fixtures.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

class Reports : public testing::Test {
 protected:
  void add_safepoint(const std::string& thread) {
    threading::SafepointStatistics& safepoints = statistics.threading.safepoints;
    ++safepoints.count;
    for (threading::SafepointTimes* times : {&safepoints.all, &safepoints.by_cause.front()}) {
      times->time_to_safepoint_ns.record(1500);
      times->pause_ns.record(2'000'000);
    }
    safepoints.slowest.push_back({1500, threading::Cause::Gc, {thread, "Bank.transfer", 7, 42}});
    statistics.gc.phases["roots"].record(30);
  }

  runtime::Options options;
  runtime::Program program;
  runtime::Statistics statistics;
  RunRecord run{options, program, statistics, UsageMeter().read()};
};

TEST_F(Reports, JsonHasEveryFieldEvenIfNothingHappened) {
  const auto json = nlohmann::json::parse(stats_json(run));
  for (const char* path :
       {"/schema", "/config/workers", "/wall_ns", "/cpu_ns", "/threads/started", "/threads/peak", "/threads/switches",
        "/threads/preemptions", "/threads/steals", "/threads/run_queue_wait_ns/count", "/safepoints/count",
        "/safepoints/time_to_safepoint_ns/mean", "/safepoints/pause_ns/p50", "/safepoints/pause_ns/p90",
        "/safepoints/by_cause/gc/time_to_safepoint_ns/p99", "/safepoints/by_cause/gc/pause_ns/p999", "/gc/collections",
        "/gc/allocated_bytes", "/gc/copied_bytes"}) {
    EXPECT_TRUE(json.at(nlohmann::json::json_pointer(path)).is_number()) << path;
  }
  EXPECT_GT(json.at("peak_rss_bytes").get<uint64_t>(), 1U << 20);
  EXPECT_TRUE(json.at("safepoints").at("slowest").is_array());
  EXPECT_TRUE(json.at("gc").at("phases").is_object());
}

TEST_F(Reports, CurvesEndWhereTheValuesAndTheRunDo) {
  for (int value = 1; value <= 10; ++value) statistics.threading.safepoints.all.pause_ns.record(value);
  statistics.threading.safepoints.utilisation.record_pause(0, 15'000);
  run.usage.wall_ns = 30'000;
  const auto curves = nlohmann::json::parse(stats_json(run)).at("curves");
  EXPECT_EQ(curves.at("pause_ns").dump(), R"({"10":1,"100":10,"25":3,"50":5,"75":8,"90":9})");
  EXPECT_EQ(curves.at("mutator_utilisation").dump(), R"({"10000":0.0,"20000":0.25})");
}

TEST_F(Reports, JsonKeepsOddNamesAsText) {
  add_safepoint("a\"\n\xFF\xC3\xA9");
  const auto json = nlohmann::json::parse(stats_json(run));
  EXPECT_EQ(json.at("safepoints").at("slowest").at(0).dump(),
            R"({"bci":7,"cause":"gc","descheduled":false,"line":42,"method":"Bank.transfer","stack":[],)"
            "\"thread\":\"a\\\"\\n\xEF\xBF\xBD\xC3\xA9\",\"time_to_safepoint_ns\":1500}");
  EXPECT_EQ(json.at("gc").at("phases").at("roots").at("max").get<int>(), 30);
}

TEST_F(Reports, TableNamesTheSlowestSiteAndEscapesControlCharacters) {
  add_safepoint("t\x1B[2J\n\xFF\xC3\xA9\xC2\x9B\xF0");
  const std::string table = stats_table(run);
  for (const char* part : {"1.50 us  gc ", "\"t\\x1b[2J\\n\\xff\xC3\xA9\\x9b\\xf0\" in Bank.transfer, line 42\n",
                           "2.00 ms", "\n  roots "}) {
    EXPECT_NE(table.find(part), std::string::npos) << part << table;
  }
}

TEST(Units, KeepThreeDigits) {
  const std::pair<double, const char*> durations[] = {{0, "0 ns"},          {999, "999 ns"},     {9996, "10.0 us"},
                                                      {999'600, "1.00 ms"}, {123.4e6, "123 ms"}, {5e12, "5000 s"}};
  for (const auto& [ns, text] : durations) EXPECT_EQ(format_duration(ns), text);
  EXPECT_EQ(format_bytes(3U << 29), "1.50 GiB");
  EXPECT_EQ(format_count(1'002'030), "1,002,030");
}

using OutputFiles = InEmptyFolder;

TEST_F(OutputFiles, ReplaceTheTargetOfALinkOnlyWhenWritten) {
  write_file("out/stats.json", "old");
  fs::create_symlink("out/stats.json", "link");
  OutputFile file("link");
  EXPECT_EQ(read_file("link"), "old");
  file.write("new");
  EXPECT_EQ(read_file("out/stats.json"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator("out"), {}), 1);
}

TEST_F(OutputFiles, WriteToAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  OutputFile("/dev/fd/" + std::to_string(ends[1])).write("text");
  close(ends[1]);
  std::array<char, 8> text{};
  EXPECT_EQ(read(ends[0], text.data(), text.size()), 4);
  close(ends[0]);
}

TEST_F(OutputFiles, FollowTheProgramsOutputOnStandardOutput) {
  testing::internal::CaptureStdout();
  OutputFile file("/dev/stdout");
  std::fputs("program ", stdout);
  std::fflush(stdout);
  file.write("report");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "program report");
}

TEST_F(OutputFiles, NameWhatCannotBeWritten) {
  EXPECT_EQ(error_of([] { OutputFile file("absent/s"); }), "cannot write 'absent/s': No such file or directory");
  EXPECT_EQ(error_of([] { OutputFile file("."); }), "cannot write '.': Is a directory");
  EXPECT_EQ(error_of([] { OutputFile("/dev/full").write("x"); }), "cannot write '/dev/full': No space left on device");
}

}  // namespace
}  // namespace heddle::cli
