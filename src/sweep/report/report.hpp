#pragma once

#include <optional>

#include "src/files/output_file.hpp"
#include "src/sweep/results/run.hpp"

namespace heddle::cli {

/// The table on standard output, the page and perhaps a CSV file.
class Report {
 public:
  /// Throws if an output cannot be written, or would replace an input. `csv` may be empty.
  Report(Words inputs, const std::string& page, const std::string& csv);

  /// Reads the inputs. `view` is laid over the one stored with them.
  void write(const View& view);

 private:
  Words inputs_;
  std::string page_path_;
  OutputFile page_;
  std::optional<OutputFile> csv_;
};

}  // namespace heddle::cli
