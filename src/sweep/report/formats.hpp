#pragma once

#include "src/sweep/report/summary.hpp"

namespace heddle::cli {

/// For a terminal, with control characters in names escaped.
std::string format_table(const Summary& summary);

/// One HTML file that needs no other.
std::string format_page(const Summary& summary);

/// One row for each run, failed ones too.
std::string format_csv(const std::vector<Run>& runs);

}  // namespace heddle::cli
