#include "design/hardware.h"

#include <fmt/core.h>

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

bool nics_run(const FabricSpec& spec, const std::vector<Group>& groups, Rate speed) {
  return std::ranges::all_of(spec.serves, [&](std::size_t group) {
    return ports_at(groups[group].nic.modes(spec.technology.protocol), speed) >= spec.planes;
  });
}

// The speed that the file asks for, or else the fastest; zero if the leaf and NICs share none.
Rate common_speed(const FabricSpec& spec, const std::vector<Group>& groups,
                  const catalog::Switch& leaf) {
  Rate fastest{};
  for (const Mode& mode : leaf.modes)
    if (spec.speed.value_or(mode.speed) == mode.speed && nics_run(spec, groups, mode.speed))
      fastest = std::max(fastest, mode.speed);
  return fastest;
}

std::array<catalog::Switch, 3> choose_switches(const FabricSpec& spec,
                                               const std::vector<Group>& groups) {
  if (spec.switches) return *spec.switches;
  const catalog::Switch& best = *std::ranges::max_element(
      spec.switch_choices, {}, [&](const auto& one) { return common_speed(spec, groups, one); });
  return {best, best, best};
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

void check_nic(const FabricSpec& spec, const catalog::Nic& nic, Rate speed, Remarks& remarks) {
  const std::vector<Mode>& modes = nic.modes(spec.technology.protocol);
  const auto total = [](const Mode& mode) { return mode.speed * mode.ports; };
  const Mode& widest = *std::ranges::max_element(modes, {}, total);
  const std::string remedy = fmt::format("to use all of it, set speed: {} and planes: {}",
                                         to_string(widest.speed), widest.ports);
  const Mode wanted{spec.planes, speed};
  if (ports_at(modes, speed) < spec.planes)
    remarks.refuse("speed-unavailable",
                   fmt::format("{} cannot run {} as {}; it runs {}", nic.name, to_string(wanted),
                               catalog::protocol_names(spec.technology.protocol), mode_list(modes)),
                   remedy);
  else if (total(wanted) < total(widest))
    remarks.add(Severity::warning, "nic-bandwidth-unused",
                fmt::format("the fabric connects {} of each {}'s {}", to_string(total(wanted)),
                            nic.name, to_string(total(widest))),
                remedy);
}

}  // namespace

std::optional<Hardware> choose_hardware(const FabricSpec& spec, const std::vector<Group>& groups,
                                        Remarks& remarks) {
  Hardware hardware{choose_switches(spec, groups)};
  check_protocols(spec, groups, hardware, remarks);
  if (has_error(remarks.findings)) return std::nullopt;

  const catalog::Switch& leaf = hardware.switches[0];
  hardware.speed = spec.speed.value_or(common_speed(spec, groups, leaf));
  if (hardware.speed == Rate{}) hardware.speed = leaf.modes.front().speed;  // To explain why not.
  hardware.uplink_speed = spec.uplink_speed.value_or(hardware.speed);
  check_switch(leaf, hardware.speed, remarks);
  for (const catalog::Switch& model : hardware.switches)
    check_switch(model, hardware.uplink_speed, remarks);
  for (const std::size_t group : spec.serves)
    check_nic(spec, groups[group].nic, hardware.speed, remarks);
  if (has_error(remarks.findings)) return std::nullopt;
  return hardware;
}

}  // namespace weft::design
