#include <fmt/core.h>

#include "cluster/file_shape.h"
#include "cluster/sections.h"

namespace weft::cluster {
namespace {

void doubt_fabric(const Node& entry, const FabricSpec& spec, Findings& findings) {
  for (const Finding& finding : mechanism::idle_keys(entry, spec.mechanisms))
    add_once(findings, finding);
  if (const double ratio = std::ranges::min(spec.oversubscription); ratio < 1)
    add_once(findings, {Severity::warning, "value-unusual", to_string(entry["oversubscription"].at),
                        "this oversubscription gives more bandwidth up than down",
                        fmt::format("for fewer uplinks, write {:.3g}:1", 1 / ratio)});
  if (entry.find("mtu") != nullptr && spec.mechanisms.mtu > Bytes{4096})
    add_once(findings, {Severity::warning, "value-unusual", to_string(entry["mtu"].at),
                        "'mtu' is a packet's payload, which InfiniBand and RoCE limit to 4096 B",
                        "remove it; jumbo frames are already assumed"});
}

void doubt_workload(const Node& entry, const Workload& workload, Findings& findings) {
  const auto* collective = std::get_if<Collective>(&workload.work);
  if (collective != nullptr && !uses_ring(collective->operation) &&
      entry.find("algorithm") != nullptr)
    findings.push_back({Severity::warning, "key-not-used", to_string(entry["algorithm"].key_at),
                        fmt::format("{} sends directly, whatever the 'algorithm'",
                                    operation_names(collective->operation)),
                        "remove the key"});
}

}  // namespace

Findings doubts_about(const Node& root, const Cluster& cluster) {
  Findings findings;
  for (const std::string_view key : unused_keys)
    if (root.find(key))
      findings.push_back({Severity::warning, "key-not-used", to_string(root[key].key_at),
                          fmt::format("this version of weft does not act on '{}'", key),
                          "read no result as taking it into account"});
  for (const Candidate& candidate : cluster.candidates)
    for (std::size_t index = 0; const Node* entry : root["fabrics"][candidate.name].each())
      doubt_fabric(*entry, candidate.fabrics[index++], findings);
  for (const Workload& workload : cluster.workloads)
    doubt_workload(root["workloads"][workload.name], workload, findings);
  return findings;
}

}  // namespace weft::cluster
