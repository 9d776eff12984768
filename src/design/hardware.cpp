#include "design/hardware.h"

#include <fmt/core.h>

#include <limits>

#include "base/words.h"

namespace weft::design {
namespace {

using catalog::Mode;
using cluster::FabricSpec;
using cluster::Group;

std::string mode_list(const std::vector<Mode>& modes) {
  std::vector<std::string> words;
  words.reserve(modes.size());
  for (const Mode& mode : modes) words.push_back(to_string(mode));
  return listed(words, "or");
}

// The most ports of this speed that every NIC can make.
int common_ports(const FabricSpec& spec, const std::vector<Group>& groups, Rate speed) {
  int ports = std::numeric_limits<int>::max();
  for (const std::size_t group : spec.serves)
    ports = std::min(ports, ports_at(groups[group].nic.modes(spec.technology.protocol), speed));
  return ports;
}

// The speed that the file asks for, or else the fastest; zero if the leaf and NICs share none.
Rate common_speed(const FabricSpec& spec, const std::vector<Group>& groups,
                  const catalog::Switch& leaf) {
  Rate fastest{};
  for (const Mode& mode : leaf.modes)
    if (spec.speed.value_or(mode.speed) == mode.speed &&
        common_ports(spec, groups, mode.speed) >= spec.planes)
      fastest = std::max(fastest, mode.speed);
  return fastest;
}

std::array<catalog::Switch, 3> choose_switches(const FabricSpec& spec,
                                               const std::vector<Group>& groups) {
  if (spec.switches) return *spec.switches;
  const catalog::Switch& best =
      *std::ranges::max_element(spec.switch_choices, {}, [&](const catalog::Switch& one) {
        return std::pair(common_speed(spec, groups, one),
                         spec.speed && ports_at(one.modes, *spec.speed) > 0);
      });
  return {best, best, best};
}

Rate total_of(const Mode& mode) { return mode.speed * mode.ports; }

// The planes and speed that connect the most, among those that the leaf and every NIC can run.
Mode widest_common_mode(const FabricSpec& spec, const std::vector<Group>& groups) {
  Mode best{0};
  for (const catalog::Switch& leaf :
       spec.switches ? std::vector{spec.switches->front()} : spec.switch_choices) {
    for (const Mode& offered : leaf.modes) {
      const Mode mode{common_ports(spec, groups, offered.speed), offered.speed};
      if (std::pair(total_of(mode), mode.speed) > std::pair(total_of(best), best.speed))
        best = mode;
    }
  }
  return best;
}

// How to connect at least `wanted` of every NIC.
std::string advice_for(const FabricSpec& spec, const std::vector<Group>& groups, Rate wanted) {
  const Mode common = widest_common_mode(spec, groups);
  if (total_of(common) >= wanted)
    return fmt::format("set speed: {} and planes: {}", to_string(common.speed), common.ports);
  return spec.serves.size() > 1
             ? "give groups with unlike NICs fabrics of their own, or change the switch"
             : "change the switch";
}

void check_protocols(const FabricSpec& spec, const std::vector<Group>& groups,
                     const Hardware& hardware, Remarks& remarks) {
  const catalog::Technology& technology = spec.technology;
  const std::string_view protocol = catalog::protocol_names(technology.protocol);
  for (const catalog::Switch& model : hardware.switches)
    if (model.protocol != technology.protocol)
      remarks.refuse("protocol-mismatch",
                     fmt::format("{} needs {} switches, and {} is {}", technology.name, protocol,
                                 model.name, catalog::protocol_names(model.protocol)),
                     "use a switch such as " + listed(technology.switches, "or"));
  for (const std::size_t group : spec.serves)
    if (const catalog::Nic& nic = groups[group].nic; nic.modes(technology.protocol).empty())
      remarks.refuse("protocol-mismatch", fmt::format("{} does not run {}", nic.name, protocol),
                     "give the servers another 'nic', or change the technology");
}

void check_switch(const catalog::Switch& model, Rate speed, Remarks& remarks) {
  if (ports_at(model.modes, speed) == 0)
    remarks.refuse("speed-unavailable",
                   fmt::format("{} has no {} ports; its cages run {}", model.name, to_string(speed),
                               mode_list(model.modes)),
                   "change the speed or the switch");
}

void check_nic(const FabricSpec& spec, const std::vector<Group>& groups, const catalog::Nic& nic,
               Rate speed, Remarks& remarks) {
  const std::vector<Mode>& modes = nic.modes(spec.technology.protocol);
  const Rate full = total_of(*std::ranges::max_element(modes, {}, total_of));
  const Mode wanted{spec.planes, speed};
  if (ports_at(modes, speed) < spec.planes)
    remarks.refuse("speed-unavailable",
                   fmt::format("{} cannot run {} as {}; it runs {}", nic.name, to_string(wanted),
                               catalog::protocol_names(spec.technology.protocol), mode_list(modes)),
                   advice_for(spec, groups, Rate{1}));
  else if (total_of(wanted) < full)
    remarks.add(Severity::warning, "nic-bandwidth-unused",
                fmt::format("the fabric connects {} of each {}'s {}", to_string(total_of(wanted)),
                            nic.name, to_string(full)),
                "to use all of it, " + advice_for(spec, groups, full));
}

}  // namespace

std::optional<Hardware> choose_hardware(const FabricSpec& spec, const std::vector<Group>& groups,
                                        Remarks& remarks) {
  Hardware hardware{choose_switches(spec, groups)};
  check_protocols(spec, groups, hardware, remarks);
  if (has_error(remarks.findings)) return std::nullopt;

  const catalog::Switch& leaf = hardware.switches[0];
  hardware.speed = spec.speed.value_or(common_speed(spec, groups, leaf));
  if (hardware.speed == Rate{})
    return remarks.refuse("speed-unavailable",
                          fmt::format("there is no speed at which {} and every NIC can make {}",
                                      leaf.name, counted(spec.planes, "plane")),
                          advice_for(spec, groups, Rate{1}));
  hardware.uplink_speed = spec.uplink_speed.value_or(hardware.speed);
  check_switch(leaf, hardware.speed, remarks);
  for (const catalog::Switch& model : hardware.switches)
    check_switch(model, hardware.uplink_speed, remarks);
  for (const std::size_t group : spec.serves)
    check_nic(spec, groups, groups[group].nic, hardware.speed, remarks);
  if (has_error(remarks.findings)) return std::nullopt;
  return hardware;
}

}  // namespace weft::design
