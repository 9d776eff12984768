#include <fmt/core.h>

#include "study/plan.h"
#include "study/selection.h"

namespace weft::study {
namespace {

Candidate design_candidate(const cluster::Candidate& wanted, const cluster::Cluster& cluster,
                           Findings& findings) {
  Candidate candidate{wanted.name};
  const bool side_by_side = wanted.fabrics.size() > 1;
  for (const cluster::FabricSpec& spec : wanted.fabrics) {
    const std::string& group = cluster.groups[spec.serves.front()].name;
    design::Remarks remarks{side_by_side ? fmt::format("{}/{}", wanted.name, group) : wanted.name};
    std::optional<design::Design> design =
        design::design_fabric(spec, cluster.groups, side_by_side ? group + "-" : "", remarks);
    findings.insert(findings.end(), remarks.findings.begin(), remarks.findings.end());
    if (!design) continue;
    candidate.census += design->census;
    candidate.parts.push_back({spec, std::move(*design)});
  }
  if (candidate.parts.size() < wanted.fabrics.size()) return {wanted.name};
  return candidate;
}

}  // namespace

Plan design_candidates(const cluster::Cluster& cluster, const Options& options) {
  Plan plan{cluster.name, cluster.groups, cluster.chosen};
  plan.findings = cluster.findings;
  for (const cluster::Candidate* wanted : select(cluster.candidates, options.fabrics, "fabric"))
    plan.candidates.push_back(design_candidate(*wanted, cluster, plan.findings));
  return plan;
}

}  // namespace weft::study
