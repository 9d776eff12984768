#pragma once

#include <string>

#include "catalog/catalog.h"
#include "study/plan.h"

namespace weft::report {

// The candidates side by side: their designs if `with_designs`, each workload, then the findings.
std::string plan_text(const study::Plan& plan, bool with_designs);

// A table for each kind of entry, or a lone entry in full.
std::string catalog_text(const catalog::Catalog& catalog);

}  // namespace weft::report
