#pragma once

#include "src/sweep/report/estimate.hpp"
#include "src/sweep/report/view.hpp"

namespace heddle::cli {

/// The runs of one configuration. Failed runs count in nothing but `failed`.
struct Row {
  Labels axes;
  std::vector<const Run*> good;
  std::vector<const Run*> failed;
  std::map<std::string, Estimate> figures;
  bool is_baseline = false;
  std::map<std::string, Estimate> ratios;  ///< To the baseline that agrees with this row on the other axes.
  std::map<std::string, std::vector<std::pair<double, double>>> curves;  ///< The median at each point.
};

/// A place where a thread was last to stop.
struct SiteTotal {
  SlowSite worst;
  size_t row = 0;    ///< Where the worst time was seen.
  size_t count = 0;  ///< How often it is among a run's slowest.
};

/// What the table and the page show. It points into the runs.
struct Summary {
  View view;  ///< With its defaults filled in.
  Words program;
  std::vector<AxisValues> axes;  ///< Those that tell the rows apart.
  std::vector<AxisValues> environment;
  Words figures;
  std::vector<Row> rows;
  std::vector<SiteTotal> sites;  ///< Slowest first.
  Words notes;                   ///< What the reader must know before trusting the figures.

  /// The row's values of `axes`.
  std::string label(const Row& row) const;
};

/// `view` is laid over the one stored with the runs. Throws if it names something that they lack.
Summary summarise(const std::vector<Run>& runs, const View& view);

}  // namespace heddle::cli
