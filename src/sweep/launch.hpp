#pragma once

#include <map>

#include "src/sweep/matrix.hpp"

namespace heddle::cli {

/// How a configuration is run on this machine.
struct Launch {
  Words command;
  unsigned cpus = 0;   ///< If not 0, the most that it may use.
  Labels environment;  ///< The machine and the versions.
};

class Launcher {
 public:
  Launcher();

  /// Checks a configuration against the VM's option table or, for HotSpot, by starting it. Throws with the place of
  /// the value that is at fault.
  Launch prepare(const Configuration& configuration);

 private:
  const std::string& hotspot_version(const Words& java_and_flags, const std::string& place);

  Labels machine_;
  std::map<Words, std::string> hotspot_versions_;
};

/// The `heddle` that is running.
std::string own_path();

}  // namespace heddle::cli
