#include "src/sweep/results/run_json.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "src/errors.hpp"
#include "src/stats/run_record.hpp"

namespace heddle::cli {
namespace {

/// The library's ordered object copies all its members, however deep, each time that it grows.
template <typename Key, typename Value, typename... Rest>
struct RoomyObject : nlohmann::ordered_map<Key, Value, Rest...> {
  using nlohmann::ordered_map<Key, Value, Rest...>::ordered_map;
  RoomyObject() { this->reserve(20); }
};

using Json = nlohmann::basic_json<RoomyObject>;

/// How every line that `format_run` makes begins.
constexpr std::string_view kRunOpening = R"({"kind":"run",)";
constexpr int kSchema = 1;
constexpr int kDeepest = 32;
constexpr int kMostKeys = 2000;

/// Within limits, since copying JSON recurses and an ordered object is searched key by key.
Json parse_within_limits(std::string_view text) {
  std::array<int, kDeepest + 2> keys{};
  const auto check = [&](int depth, Json::parse_event_t event, const Json& /*value*/) {
    if (depth > kDeepest) fail("nested more than {} deep", kDeepest);
    if (event == Json::parse_event_t::object_start) keys[depth + 1] = 0;
    if (event == Json::parse_event_t::key && ++keys[depth] > kMostKeys) fail("an object has over {} keys", kMostKeys);
    return true;
  };
  return Json::parse(text, check);
}

Json parse(std::string_view text) {
  try {
    return parse_within_limits(text);
  } catch (const Json::parse_error& error) {
    fail("damaged JSON at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    fail("a number is out of range");
  }
}

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& member(const Json& object, const std::string& key, bool (Json::*is_right)() const noexcept) {
  const auto found = object.find(key);
  if (found == object.end()) fail("'{}' is missing", key);
  if (!((*found).*is_right)()) fail("'{}' has the wrong type: {}", key, found->type_name());
  return *found;
}

const Json& object_in(const Json& json, const std::string& key) { return member(json, key, &Json::is_object); }
std::string text_in(const Json& json, const std::string& key) { return member(json, key, &Json::is_string); }
double number_in(const Json& json, const std::string& key) { return member(json, key, &Json::is_number); }
uint64_t count_in(const Json& json, const std::string& key) { return member(json, key, &Json::is_number_unsigned); }

std::string as_text(const Json& value) { return value.is_string() ? value.get<std::string>() : dump(value); }

Words words_in(const Json& json, const std::string& key) {
  Words words;
  for (const Json& word : member(json, key, &Json::is_array)) words.push_back(as_text(word));
  return words;
}

Labels labels_in(const Json& json, const std::string& key) {
  Labels labels;
  for (const auto& item : object_in(json, key).items()) labels.emplace_back(item.key(), as_text(item.value()));
  return labels;
}

Json as_object(const Labels& labels) {
  Json json = Json::object();
  for (const auto& [name, value] : labels) json[name] = value;
  return json;
}

void check_schema(const Json& json) {
  const uint64_t schema = count_in(json, "schema");
  if (schema != kSchema) fail("schema {} is unknown to this release of Heddle, which reads {}", schema, kSchema);
}

/// An empty distribution gives only its count, since its zeros are no measurements.
void add_figures(const Json& object, const std::string& prefix, bool even_empty, Run& run) {
  const bool is_empty = !even_empty && object.contains("p50") && number_in(object, "count") == 0;
  for (const auto& item : object.items()) {
    const std::string path = prefix + item.key();
    if (path == "schema" || path == "config" || path == "curves" || (is_empty && item.key() != "count")) continue;
    if (item.value().is_object()) add_figures(item.value(), path + '.', even_empty, run);
    if (item.value().is_number()) run.figures[path] = item.value().get<double>();
  }
}

void add_stats(const Json& stats, Run& run) {
  check_schema(stats);
  add_figures(stats, "", false, run);
  for (const Json& slow : member(object_in(stats, "safepoints"), "slowest", &Json::is_array)) {
    run.slowest.push_back({number_in(slow, "time_to_safepoint_ns"), text_in(slow, "thread"), text_in(slow, "method"),
                           member(slow, "line", &Json::is_number_integer).get<int>()});
  }
  if (!stats.contains("curves")) return;
  const Json& curves = object_in(stats, "curves");
  for (const auto& curve : curves.items()) {
    for (const auto& point : object_in(curves, curve.key()).items()) {
      const double x = std::strtod(point.key().c_str(), nullptr);
      if (!std::isfinite(x) || x <= 0) fail("the curve '{}' has a point at '{}'", curve.key(), point.key());
      run.curves[curve.key()].emplace_back(x, number_in(curve.value(), point.key()));
    }
  }
}

Run parse_stats(const Json& json) {
  Run run;
  run.axes = labels_in(json, "config");
  run.program = {text_in(json["config"], "program")};
  for (const char* name : {"heddle_version", "jdk"}) {
    if (const std::string* value = find_label(run.axes, name)) run.environment.emplace_back(name, *value);
  }
  add_stats(json, run);
  return run;
}

Json stats_of(const runtime::Statistics& statistics, int64_t wall_ns) {
  return parse(stats_json({runtime::Options(), runtime::Program(), statistics, {.wall_ns = wall_ns}}));
}

}  // namespace

std::string format_run(const Run& run, const std::string& stats) {
  Json json = {
      {"kind", "run"},        {"schema", kSchema},  {"axes", as_object(run.axes)}, {"repetition", run.repetition},
      {"status", run.status}, {"error", run.error}, {"metrics", Json::object()}};
  for (const auto& [name, value] : run.figures) {
    if (name.starts_with(kMetricPrefix)) {
      json["metrics"][name.substr(kMetricPrefix.size())] = value;
    } else {
      json[name] = static_cast<int64_t>(value);
    }
  }
  json["configuration"] = run.configuration;
  json["program"] = run.program;
  json["command"] = run.command;
  json["started"] = run.started;
  json["environment"] = as_object(run.environment);
  json["view"] = as_object({{"title", run.view.title}, {"baseline", run.view.baseline}, {"against", run.view.against}});
  json["view"]["figures"] = run.view.figures;
  if (!stats.empty()) json["stats"] = parse(stats);
  std::string line = dump(json);
  if (line.size() > kLongestRun) fail("too large to store");
  parse_run(line);  // What cannot be read back must not be stored.
  return line;
}

Run parse_run(std::string_view text) {
  const Json json = parse(text);
  if (json.contains("config")) return parse_stats(json);
  if (!json.contains("kind") || json["kind"] != "run") fail("neither a run of a sweep nor the output of --stats");
  check_schema(json);
  const Json& view = object_in(json, "view");
  Run run;
  run.program = words_in(json, "program");
  run.axes = labels_in(json, "axes");
  run.configuration = count_in(json, "configuration");
  run.repetition = count_in(json, "repetition");
  run.status = text_in(json, "status");
  run.error = text_in(json, "error");
  run.started = text_in(json, "started");
  run.command = words_in(json, "command");
  run.environment = labels_in(json, "environment");
  run.view = {text_in(view, "title"), text_in(view, "baseline"), text_in(view, "against"), words_in(view, "figures")};
  if (run.repetition == 0) fail("'repetition' counts from 1");
  if (!run.ok() && run.status != "failed" && run.status != "timeout") fail("unknown status '{}'", run.status);
  if (json.contains("stats")) add_stats(object_in(json, "stats"), run);
  add_figures(object_in(json, "metrics"), std::string(kMetricPrefix), true, run);
  // Times come from outside, so that they mean the same for every VM. A VM knows its own peak better.
  for (const char* name : {"wall_ns", "cpu_ns"}) run.figures[name] = number_in(json, name);
  run.figures.emplace("peak_rss_bytes", number_in(json, "peak_rss_bytes"));
  return run;
}

bool is_cut_short(std::string_view line) {
  if (!kRunOpening.starts_with(line.substr(0, kRunOpening.size()))) return false;
  try {
    parse_within_limits(line);
    return false;
  } catch (const Json::parse_error& error) {
    return error.byte > line.size();
  } catch (const std::exception&) {
    return false;
  }
}

std::string foreign_stats(const threading::SafepointStatistics& safepoints, uint64_t collections, int64_t wall_ns) {
  runtime::Statistics statistics;
  statistics.threading.safepoints = safepoints;
  const Json all = stats_of(statistics, wall_ns);
  Json known = {{"schema", all["schema"]}, {"gc", {{"collections", collections}}}, {"curves", all["curves"]}};
  known["curves"].erase("run_queue_wait_ns");
  for (const char* name : {"count", "time_to_safepoint_ns", "pause_ns", "slowest"}) {
    known["safepoints"][name] = all["safepoints"][name];
  }
  known["safepoints"]["by_cause"]["gc"] = all["safepoints"]["by_cause"]["gc"];
  return dump(known);
}

Words standard_figures() {
  Run run;
  add_figures(stats_of({}, 0), "", true, run);
  Words names;
  for (const auto& [name, value] : run.figures) names.push_back(name);
  return names;
}

}  // namespace heddle::cli
