#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text_file.h"
#include "study/plan.h"

namespace weft::study {

struct Replay {
  TextFile topology;
  TextFile traffic;
  std::string technology;
  std::vector<std::string> assignments{};  // KEY=VALUE, for a fabric's mechanism keys.
  std::optional<Duration> htsim_start_unit{};
};

// Runs another simulator's files with that simulator's settings, as a plan of one run.
Plan replay(const Replay& request, const Options& options);

}  // namespace weft::study
