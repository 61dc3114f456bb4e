#include "runtime/explore/warm_ups.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/explore/by_name.hpp"
#include "threading/random.hpp"

namespace heddle::runtime {
namespace {

using namespace by_name;

constinit KnownField<int64_t> atomic_value{"java/util/concurrent/atomic/AtomicLong", "value"};
constinit KnownField<Object*> random_seed{"java/util/Random", "seed"};

Object* call_with_text(Thread& thread, std::string_view class_name, std::string_view signature, std::string_view text) {
  const Local argument(thread, new_string(thread, text));
  return invoke(thread, class_name, signature, argument);
}

void find_zone_rules(Thread& thread) {
  const Local zone(thread, invoke(thread, "java/time/ZoneId", "systemDefault("));
  invoke(thread, "java/time/ZoneId", "getRules(", zone);
}

void name_zone(Thread& thread) {
  const Local date(thread, construct(thread, "java/util/Date"));
  invoke(thread, "java/util/Date", "toString(", date);
}

void name_months(Thread& thread) {
  constexpr std::string_view kFormatter = "java/time/format/DateTimeFormatter";
  const Local formatter(thread, call_with_text(thread, kFormatter, "ofPattern(Ljava/lang/String;)", "MMM EEE a"));
  const Local time(thread, invoke(thread, "java/time/LocalDateTime", "now()"));
  invoke(thread, kFormatter, "format(", formatter, time);
}

void format_date(Thread& thread) {
  const Local pattern(thread, new_string(thread, "yyyy MMM EEE a"));
  const Local format(thread, construct(thread, "java/text/SimpleDateFormat", "<init>(Ljava/lang/String;)", pattern));
  const Local date(thread, construct(thread, "java/util/Date"));
  invoke(thread, "java/text/DateFormat", "format(Ljava/util/Date;)", format, date);
}

void format_log_record(Thread& thread) {
  const Local root(thread, call_with_text(thread, "java/util/logging/Logger", "getLogger(Ljava/lang/String;)", ""));
  invoke(thread, "java/util/logging/Logger", "getHandlers(", root);
  const Local level(thread, call_with_text(thread, "java/util/logging/Level", "parse(", "INFO"));
  const Local text(thread, new_string(thread, ""));
  const Local record(thread, construct(thread, "java/util/logging/LogRecord", "<init>(", level, text));
  const Local formatter(thread, construct(thread, "java/util/logging/SimpleFormatter"));
  invoke(thread, "java/util/logging/Formatter", "format(", formatter, record);
}

struct WarmUp {
  std::string_view name;
  /// A class of the boot loader that is initialised only by a program that needs it.
  std::string_view sign;
  void (*run)(Thread& thread);
};

constexpr WarmUp kWarmUps[] = {
    {"time-zone", "java/util/TimeZone", [](Thread& thread) { invoke(thread, "java/util/TimeZone", "getDefault("); }},
    {"zone-rules", "java/time/zone/ZoneRules", find_zone_rules},
    {"zone-names", "sun/util/locale/provider/TimeZoneNameUtility", name_zone},
    {"calendar", "java/util/GregorianCalendar",
     [](Thread& thread) { invoke(thread, "java/util/Calendar", "getInstance()"); }},
    {"number-format", "java/text/DecimalFormat",
     [](Thread& thread) { invoke(thread, "java/text/NumberFormat", "getInstance()"); }},
    {"date-symbols", "java/text/DateFormatSymbols",
     [](Thread& thread) { invoke(thread, "java/text/DateFormatSymbols", "getInstance()"); }},
    {"date-format", "java/text/SimpleDateFormat", format_date},
    {"date-names", "java/time/format/DateTimeTextProvider", name_months},
    {"log-manager", "java/util/logging/LogManager",
     [](Thread& thread) { invoke(thread, "java/util/logging/LogManager", "getLogManager("); }},
    {"log-format", "java/util/logging/SimpleFormatter", format_log_record},
    {"providers", "sun/security/jca/ProviderList",
     [](Thread& thread) {
       call_with_text(thread, "java/security/MessageDigest", "getInstance(Ljava/lang/String;)", "SHA-256");
     }},
    {"beans", "sun/management/ManagementFactoryHelper",
     [](Thread& thread) { invoke(thread, "java/lang/management/ManagementFactory", "getThreadMXBean("); }},
    {"bean-server", "com/sun/jmx/mbeanserver/JmxMBeanServer",
     [](Thread& thread) { invoke(thread, "java/lang/management/ManagementFactory", "getPlatformMBeanServer("); }},
};

const Class* initialised_class(std::string_view name) {
  const Class* type = boot_loader().find(name);
  return type != nullptr && type->is_initialised() ? type : nullptr;
}

/// Null unless the class is initialised and has set it.
Object* static_object(std::string_view class_name, std::string_view field_name) {
  const Class* type = initialised_class(class_name);
  const Field* field = type != nullptr ? type->declared_field(field_name) : nullptr;
  return field != nullptr ? type->mirror()->field<Ref>(field->offset).get() : nullptr;
}

}  // namespace

std::vector<std::string_view> wanted_warm_ups() {
  std::vector<std::string_view> names;
  for (const WarmUp& each : kWarmUps) {
    if (initialised_class(each.sign) != nullptr) names.push_back(each.name);
  }
  return names;
}

bool warm_up(Thread& thread, std::string_view name) {
  const auto* found = std::ranges::find(kWarmUps, name, &WarmUp::name);
  if (found != std::end(kWarmUps)) found->run(thread);
  return found != std::end(kWarmUps);
}

void reseed_library(uint64_t seed) {
  constexpr int kUnusedSeedBits = 16;
  threading::Random random(~seed);
  if (Object* generator = static_object("java/lang/Math$RandomNumberGeneratorHolder", "randomNumberGenerator")) {
    atomic_value.set(random_seed.get(generator), static_cast<int64_t>(random.next() >> kUnusedSeedBits));
  }
  for (Object* seeder : {static_object("java/util/concurrent/ThreadLocalRandom", "seeder"),
                         static_object("java/util/SplittableRandom", "defaultGen")}) {
    if (seeder != nullptr) atomic_value.set(seeder, static_cast<int64_t>(random.next()));
  }
}

}  // namespace heddle::runtime
