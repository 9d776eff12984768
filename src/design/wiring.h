#pragma once

#include <string>
#include <vector>

#include "design/island.h"
#include "fabric/fabric.h"

namespace weft::design {

// A fabric with the servers of the spec's groups as its first devices, and no links yet.
fabric::Fabric with_servers(const cluster::FabricSpec& spec,
                            const std::vector<cluster::Group>& groups);

// Adds the switches, managers and links of every island, once for each plane. `prefix` starts
// their names, to tell apart fabrics that stand side by side.
void wire(fabric::Fabric& fabric, const std::vector<Island>& islands, const Brief& brief,
          const std::string& prefix);

}  // namespace weft::design
