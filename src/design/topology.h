#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/cluster.h"
#include "design/hardware.h"
#include "fabric/census.h"
#include "fabric/fabric.h"

namespace weft::design {

struct Design {
  Hardware hardware{};
  fabric::Fabric fabric{};
  fabric::Census census{};
};

// Empty if the fabric cannot be built; `remarks` then has an error that says why. `prefix` starts
// the switches' names. docs/topology.md gives the rules.
std::optional<Design> design_fabric(const cluster::FabricSpec& spec,
                                    const std::vector<cluster::Group>& groups,
                                    const std::string& prefix, Remarks& remarks);

}  // namespace weft::design
