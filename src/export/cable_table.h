#pragma once

#include <string>

#include "study/plan.h"

namespace weft::exports {

// cables.csv: a row for each link. Racks, parts and lengths are not designed, so their columns
// are empty.
std::string cable_table(const study::Candidate& candidate);

}  // namespace weft::exports
