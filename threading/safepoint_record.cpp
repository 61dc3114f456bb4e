#include "threading/safepoint_record.hpp"

#include <fmt/core.h>

#include "threading/log.hpp"

namespace heddle::threading {

std::string describe(const SafepointRecord& record) {
  std::string text =
      fmt::format("#{} {} by worker {}: reached {}, pause {}", record.number, name_of(record.cause), record.requester,
                  microseconds(record.time_to_safepoint_ns), microseconds(record.pause_ns));
  const char* separator = "; arrivals";
  for (const Arrival& arrival : record.arrivals) {
    text += fmt::format("{} worker {} {}", separator, arrival.worker, microseconds(arrival.after_ns));
    if (arrival.was_descheduled()) text += fmt::format(" (descheduled {})", microseconds(arrival.descheduled_ns));
    separator = ",";
  }
  separator = "; phases";
  for (const Phase& phase : record.phases) {
    text += fmt::format("{} {} {}", separator, phase.name, microseconds(phase.nanoseconds));
    separator = ",";
  }
  if (!record.site) return text;
  text += fmt::format("; last \"{}\"", record.site->thread);
  separator = "at";
  for (const std::string& frame : record.site->stack) {
    text += fmt::format(" {} {}", separator, frame);
    separator = "<";
  }
  return text;
}

}  // namespace heddle::threading
