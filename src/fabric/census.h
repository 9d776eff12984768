#pragma once

#include <array>
#include <cstdint>

#include "fabric/fabric.h"

namespace weft::fabric {

enum class Tier : std::uint8_t { host, leaf_spine, spine_core };
inline constexpr Names<Tier, 3> tier_names{{"host", "leaf_spine", "spine_core"}};

Tier tier_of(const Fabric& fabric, const Link& link);

// What a fabric holds, counted from its graph.
struct Census {
  std::array<std::int64_t, 3> switches{};  // Leaves, spines, cores.
  std::array<std::int64_t, 3> links{};     // By Tier. Managers on data ports count as hosts.
  std::int64_t manager_links = 0;

  // The servers' bandwidth over the uplinks', at the worst leaf or pod; 1 if nothing blocks.
  double oversubscription = 1;

  [[nodiscard]] int tiers() const;
  Census& operator+=(const Census& other);
};

Census take_census(const Fabric& fabric);

}  // namespace weft::fabric
