#include "fabric/fabric.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace weft::fabric {
namespace {

catalog::Cages cages_of(const Fabric& fabric, const Device& device) {
  if (device.role == Role::manager)
    return {std::max(1, static_cast<int>(device.ports.size())), "P"};
  return is_switch(device.role) ? fabric.switch_models[device.model].cages
                                : fabric.groups[device.model].server.cages;
}

void ensure_ports_apart(const Fabric& fabric, const Device& device) {
  const int extra = is_switch(device.role) ? fabric.switch_models[device.model].manager_ports : 0;
  const int cages = cages_of(fabric, device).count + extra;
  std::vector<Port> ports = device.ports;
  std::ranges::sort(ports, {}, [](const Port& port) { return std::pair(port.cage, port.part); });
  const Port* previous = nullptr;
  for (const Port& port : ports) {
    ensure(std::cmp_less(port.cage, cages) && port.part < port.parts,
           "a port lies within its device");
    if (previous && previous->cage == port.cage)
      ensure(previous->parts == port.parts && previous->part != port.part, "no port is used twice");
    previous = &port;
  }
}

}  // namespace

DeviceId Fabric::add(Device device) {
  devices.push_back(std::move(device));
  return DeviceId{devices.size() - 1};
}

LinkId Fabric::connect(DeviceId a, Port a_port, DeviceId b, Port b_port, Link link) {
  const LinkId id{links.size()};
  const auto attach = [&](DeviceId device, Port port) {
    port.link = id;
    devices[device].ports.push_back(port);
    return End{device, static_cast<std::uint32_t>(devices[device].ports.size() - 1)};
  };
  link.a = attach(a, a_port);
  link.b = attach(b, b_port);
  links.push_back(link);
  return id;
}

const End& Fabric::far_end(DeviceId from, std::uint32_t port) const {
  const Link& link = links[devices[from].ports[port].link];
  return link.a.device == from && link.a.port == port ? link.b : link.a;
}

bool Fabric::is_manager_port(const End& end) const {
  const Device& device = devices[end.device];
  return is_switch(device.role) && std::cmp_greater_equal(device.ports[end.port].cage,
                                                          switch_models[device.model].cages.count);
}

std::string Fabric::model_name(DeviceId device) const {
  const Device& one = devices[device];
  if (one.role == Role::manager) return "fabric-manager";
  return is_switch(one.role) ? switch_models[one.model].name : groups[one.model].server.name;
}

std::string Fabric::port_name(const End& end) const {
  const Device& device = devices[end.device];
  const Port& port = device.ports[end.port];
  const catalog::Cages cages = cages_of(*this, device);
  if (is_manager_port(end)) return fmt::format("FNM{}", port.cage - cages.count + 1);
  // The digits of a form such as QSFP56 would run into the cage's number.
  const std::string form = cages.form.substr(0, cages.form.find_first_of("0123456789-"));
  if (port.parts == 1) return fmt::format("{}{}", form, port.cage + 1);
  return fmt::format("{}{}P{}", form, port.cage + 1, port.part + 1);
}

void ensure_consistent(const Fabric& fabric) {
  std::size_t ports = 0;
  for (const Device& device : fabric.devices) {
    ensure_ports_apart(fabric, device);
    ports += device.ports.size();
  }
  ensure(ports == 2 * fabric.links.size(), "ports used are twice the links");
  for (std::size_t link = 0; link < fabric.links.size(); ++link)
    for (const End& end : {fabric.links[link].a, fabric.links[link].b})
      ensure(fabric.devices[end.device].ports[end.port].link == link, "a port knows its link");
}

}  // namespace weft::fabric
