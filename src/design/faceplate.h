#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "catalog/parts.h"
#include "fabric/fabric.h"

namespace weft::design {

// The most ports of this speed that any of the modes gives; 0 if none has the speed.
inline int ports_at(const std::vector<catalog::Mode>& modes, Rate speed) {
  int most = 0;
  for (const catalog::Mode& mode : modes)
    if (mode.speed == speed) most = std::max(most, mode.ports);
  return most;
}

// A switch's cages at the speeds of its tier. Downlinks fill cages from the first and uplinks take
// the last ones. No cage holds both, so each cage's module faces one way.
struct Faceplate {
  int cages = 0;
  int down_per_cage = 0;
  int up_per_cage = 0;
  int manager_ports = 0;

  Faceplate(const catalog::Switch& model, Rate down, Rate up)
      : cages(model.cages.count),
        down_per_cage(ports_at(model.modes, down)),
        up_per_cage(ports_at(model.modes, up)),
        manager_ports(model.manager_ports) {
    ensure(down_per_cage > 0 && up_per_cage > 0, "a switch is used at speeds that it has");
  }

  [[nodiscard]] int radix() const { return cages * down_per_cage; }

  [[nodiscard]] int downlinks_beside(int uplinks) const {
    return std::max(0, cages - divide_up(uplinks, up_per_cage)) * down_per_cage;
  }

  [[nodiscard]] int uplinks_beside(int downlinks) const {
    return std::max(0, cages - divide_up(downlinks, down_per_cage)) * up_per_cage;
  }

  [[nodiscard]] fabric::Port downlink(int index) const { return port(0, index, down_per_cage); }

  [[nodiscard]] fabric::Port uplink(int index, int uplinks) const {
    return port(cages - divide_up(uplinks, up_per_cage), index, up_per_cage);
  }

  [[nodiscard]] fabric::Port manager_port(int index) const { return port(cages, index, 1); }

  static fabric::Port port(int first_cage, int index, int per_cage) {
    return {static_cast<std::uint16_t>(first_cage + index / per_cage),
            static_cast<std::uint8_t>(index % per_cage), static_cast<std::uint8_t>(per_cage)};
  }
};

}  // namespace weft::design
