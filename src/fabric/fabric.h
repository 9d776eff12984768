#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/index.h"
#include "base/shape.h"
#include "base/units.h"
#include "catalog/parts.h"

// One network as a graph, port by port. A designed fabric and one that was read from a file are
// this same type.
namespace weft::fabric {

using DeviceId = Index<struct DeviceTag>;
using LinkId = Index<struct LinkTag>;

enum class Role : std::uint8_t { server, manager, leaf, spine, core };
inline constexpr Names<Role, 5> role_names{{"server", "manager", "leaf", "spine", "core"}};

constexpr bool is_switch(Role role) { return role >= Role::leaf; }

// A set of lanes in a cage. Only ports that carry a link are held.
struct Port {
  std::uint16_t cage = 0;  // From 0. Past the model's data cages come its managers' ports.
  std::uint8_t part = 0;   // Which of the cage's `parts` equal shares of lanes, from 0.
  std::uint8_t parts = 1;
  std::uint16_t nic = 0;  // On a server: the NIC behind it, which is also its rail.
  LinkId link{};
};

struct Device {
  std::string name;
  Role role = Role::server;
  std::uint32_t model = 0;  // Position in Fabric::groups or Fabric::switch_models, by role.
  std::uint32_t plane = 0;
  std::uint32_t domain = 0;  // Servers with the same number share an NVLink.
  std::vector<Port> ports{};
};

struct End {
  DeviceId device{};
  std::uint32_t port = 0;
};

struct Link {
  End a{};  // The end nearer the servers.
  End b{};
  Rate speed{};
  Duration delay{};  // Cable, PHY and FEC, one way.
  double loss = 0;   // The chance that a packet is corrupted.
};

// Servers of one kind.
struct Group {
  std::string name;
  catalog::Server server{};
  catalog::Nic nic{};
};

struct Fabric {
  int planes = 1;
  std::vector<Group> groups{};
  std::vector<catalog::Switch> switch_models{};
  std::vector<Device> devices{};
  std::vector<Link> links{};

  DeviceId add(Device device);

  // Gives each device its new port. `link`'s ends are filled in.
  LinkId connect(DeviceId a, Port a_port, DeviceId b, Port b_port, Link link);

  [[nodiscard]] const End& far_end(DeviceId from, std::uint32_t port) const;
  [[nodiscard]] bool is_manager_port(const End& end) const;
  [[nodiscard]] std::string model_name(DeviceId device) const;

  // As on the faceplate: "OSFP3P1" is the first of several ports in the third cage.
  [[nodiscard]] std::string port_name(const End& end) const;
};

// Ends the program if a port is used twice, lies outside its device or disagrees with its link.
void ensure_consistent(const Fabric& fabric);

}  // namespace weft::fabric
