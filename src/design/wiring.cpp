#include "design/wiring.h"

#include <fmt/core.h>

#include <span>

namespace weft::design {
namespace {

using namespace std::chrono_literals;
using fabric::DeviceId;
using fabric::Fabric;
using fabric::Role;

// With no floor plan, 20 m to a leaf and 30 m between switches, at 5 ns a metre, and 100 ns of FEC.
constexpr Duration host_link_delay = 200ns;
constexpr Duration uplink_delay = 250ns;

class PlaneWiring {
 public:
  PlaneWiring(Fabric& fabric, const Brief& brief, const std::string& prefix, int plane)
      : fabric_(fabric), hardware_(brief.hardware), prefix_(prefix), plane_(plane) {}

  void add(const Island& island, std::span<const DeviceId> managers) {
    const UpperTiers& upper = island.upper;
    std::vector<std::vector<DeviceId>> pods(upper.pods);
    for (std::size_t index = 0; index < island.leaves.size(); ++index) {
      const Leaf& leaf = island.leaves[index];
      const DeviceId device = add_leaf(leaf, island, managers.first(leaf.managers));
      managers = managers.subspan(leaf.managers);
      if (upper.spines() > 0) pods[upper.pod_of_leaf[index]].push_back(device);
    }
    if (upper.spines() == 0) return;

    const std::string rail = island.rail ? fmt::format("-r{}", *island.rail) : "";
    std::vector<std::vector<DeviceId>> groups(upper.core_groups);
    for (int pod = 0; pod < upper.pods; ++pod) {
      const std::string place = groups.empty() ? rail : fmt::format("{}-pod{:02}", rail, pod + 1);
      const std::vector<DeviceId> spines = add_mesh(pods[pod], upper.to_spines, Role::spine, place);
      for (std::size_t spine = 0; spine < spines.size() && !groups.empty(); ++spine)
        groups[spine % groups.size()].push_back(spines[spine]);
    }
    for (std::size_t group = 0; group < groups.size(); ++group)
      add_mesh(groups[group], upper.to_cores, Role::core,
               fmt::format("{}-g{:02}", rail, group + 1));
  }

 private:
  DeviceId add_switch(Role role, const std::string& place) {
    const std::string plane = fabric_.planes > 1 ? fmt::format("-p{}", plane_ + 1) : "";
    const auto model = static_cast<std::uint32_t>(role) - static_cast<std::uint32_t>(Role::leaf);
    return fabric_.add({fmt::format("{}{}{}{}", prefix_, fabric::role_names(role), plane, place),
                        role, model, static_cast<std::uint32_t>(plane_)});
  }

  // NICs that share a cage each take an equal share of it, and planes split that share again.
  [[nodiscard]] fabric::Port server_port(const NicAt& nic) const {
    const fabric::Group& group = fabric_.groups[fabric_.devices[nic.server].model];
    const int per_nic = std::max(
        fabric_.planes,
        std::min(ports_at(group.nic.modes(hardware_.switches[0].protocol), hardware_.speed),
                 group.server.cages.lanes));
    const int per_cage = group.server.nics / group.server.cages.count * per_nic;
    fabric::Port port =
        Faceplate::port(0, (group.server.nic_slots[nic.rail] - 1) * per_nic + plane_, per_cage);
    port.nic = static_cast<std::uint16_t>(nic.rail);
    return port;
  }

  DeviceId add_leaf(const Leaf& leaf, const Island& island, std::span<const DeviceId> managers) {
    const std::optional<int> rail = leaf.rail ? leaf.rail : island.rail;
    const DeviceId device =
        add_switch(Role::leaf,
                   fmt::format("-u{:02}{}", leaf.unit + 1, rail ? fmt::format("-r{}", *rail) : ""));
    const Faceplate faceplate = hardware_.leaf();
    const fabric::Link link{.speed = hardware_.speed, .delay = host_link_delay};
    int used = 0;
    for (const NicAt& nic : leaf.nics)
      fabric_.connect(DeviceId{nic.server}, server_port(nic), device, faceplate.downlink(used++),
                      link);
    for (int index = 0; index < std::ssize(managers); ++index) {
      const auto own_port = static_cast<int>(fabric_.devices[managers[index]].ports.size());
      fabric_.connect(managers[index], Faceplate::port(0, own_port, 1), device,
                      index < faceplate.manager_ports ? faceplate.manager_port(index)
                                                      : faceplate.downlink(used++),
                      link);
    }
    return device;
  }

  // Parallel links lie side by side at both ends, so that one twin cable can carry two. Uplinks
  // that do not divide evenly are dealt to the upper switches in turn.
  std::vector<DeviceId> add_mesh(const std::vector<DeviceId>& lowers, Mesh mesh, Role role,
                                 const std::string& place) {
    const Faceplate below = role == Role::spine ? hardware_.leaf() : hardware_.spine();
    const Faceplate above = role == Role::spine ? hardware_.spine() : hardware_.core();
    std::vector<DeviceId> uppers;
    uppers.reserve(mesh.uppers);
    for (int upper = 0; upper < mesh.uppers; ++upper)
      uppers.push_back(add_switch(role, fmt::format("{}-{:02}", place, upper + 1)));

    const int extra = mesh.uplinks % mesh.uppers;
    std::vector<int> used(mesh.uppers);
    int turn = 0;
    for (const DeviceId lower : lowers) {
      int uplink = 0;
      for (int upper = 0; upper < mesh.uppers; ++upper) {
        const bool gets_extra = (upper - turn + mesh.uppers) % mesh.uppers < extra;
        for (int left = mesh.uplinks / mesh.uppers + (gets_extra ? 1 : 0); left > 0; --left)
          fabric_.connect(lower, below.uplink(uplink++, mesh.uplinks), uppers[upper],
                          above.downlink(used[upper]++),
                          {.speed = hardware_.uplink_speed, .delay = uplink_delay});
      }
      turn = (turn + extra) % mesh.uppers;
    }
    return uppers;
  }

  Fabric& fabric_;
  const Hardware& hardware_;
  const std::string& prefix_;
  int plane_;
};

}  // namespace

Fabric with_servers(const cluster::FabricSpec& spec, const std::vector<cluster::Group>& groups) {
  Fabric fabric{.planes = spec.planes};
  std::uint32_t domains = 0;
  for (const std::size_t index : spec.serves) {
    const cluster::Group& group = groups[index];
    const auto model = static_cast<std::uint32_t>(fabric.groups.size());
    fabric.groups.push_back({group.name, group.server, group.nic});
    const int trays = group.server.trays_per_rack.value_or(1);
    for (int server = 0; server < group.count; ++server)
      fabric.add({.name = fmt::format("{}-{:03}", group.name, server + 1),
                  .model = model,
                  .domain = domains + server / trays});
    domains += divide_up(group.count, trays);
  }
  return fabric;
}

void wire(Fabric& fabric, const std::vector<Island>& islands, const Brief& brief,
          const std::string& prefix) {
  fabric.switch_models.assign(brief.hardware.switches.begin(), brief.hardware.switches.end());
  std::vector<DeviceId> managers;
  managers.reserve(brief.managers);
  for (int manager = 0; manager < brief.managers; ++manager)
    managers.push_back(
        fabric.add({fmt::format("{}manager-{}", prefix, manager + 1), Role::manager}));
  for (int plane = 0; plane < fabric.planes; ++plane)
    for (const Island& island : islands)
      PlaneWiring(fabric, brief, prefix, plane).add(island, managers);
  ensure_consistent(fabric);
}

}  // namespace weft::design
