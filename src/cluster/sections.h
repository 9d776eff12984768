#pragma once

#include <vector>

#include "base/node.h"
#include "catalog/catalog.h"
#include "cluster/cluster.h"

// Readers for the sections of a cluster file whose shape is already validated. They check what
// the shape cannot: names, and keys that depend on each other.
namespace weft::cluster {

std::vector<Group> read_groups(const Node& servers, const catalog::Catalog& catalog);

std::size_t group_named(const Node& name, const std::vector<Group>& groups);

// The one key among `keys` that the map has.
const Node& exactly_one_of(const Node& map, const std::vector<std::string>& keys);

// A hint that names the multiples of `step` on either side of `wanted`.
std::string nearest_multiples(int wanted, int step);

Candidate read_candidate(const Node& entry, const std::vector<Group>& groups,
                         const catalog::Catalog& catalog);

Workload read_workload(const Node& entry, const std::vector<Group>& groups);

// Warnings about keys that are legal, but have no effect or are likely not what was meant.
Findings doubts_about(const Node& root, const Cluster& cluster);

}  // namespace weft::cluster
