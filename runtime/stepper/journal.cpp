#include "runtime/stepper/journal.hpp"

#include <iomanip>
#include <sstream>

namespace heddle::runtime {

std::string to_text(const Journal& journal) {
  std::ostringstream out;
  out << std::quoted(to_text(journal.script)) << ' ' << journal.script_end << ' ' << static_cast<int>(journal.seek)
      << ' ' << journal.position << ' ' << journal.count << ' ' << std::quoted(journal.remark) << ' '
      << journal.shows_library << ' ' << journal.last_point;
  for (const StopPoint& point : journal.points) {
    out << ' ' << point.number << ' ' << static_cast<int>(point.kind) << ' ' << std::quoted(point.place);
  }
  return out.str();
}

Journal parse_journal(const std::string& text) {
  std::istringstream in(text);
  Journal journal;
  std::string script;
  int kind = 0;
  in >> std::quoted(script) >> journal.script_end >> kind >> journal.position >> journal.count >>
      std::quoted(journal.remark) >> journal.shows_library >> journal.last_point;
  journal.script = parse_schedule(script, "the journal");
  journal.seek = static_cast<Journal::Seek>(kind);
  for (StopPoint point{}; in >> point.number >> kind >> std::quoted(point.place);) {
    point.kind = static_cast<StopPoint::Kind>(kind);
    journal.points.push_back(point);
  }
  return journal;
}

}  // namespace heddle::runtime
