#include "catalog/entries.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace weft::catalog {
namespace {

using namespace std::chrono_literals;
using namespace shapes;

constexpr int most_switch_ports = 4096;

Shape entry_shape(std::vector<Shape> fields) {
  fields.insert(fields.end(),
                {field("description", text(), "what it is"),
                 field("like", name(), "another entry to copy, before this one's own keys apply"),
                 field("source", either({text(), list(text())}), "where the figures come from"),
                 field("estimated", list(text()), "keys whose values no source confirms")});
  return record(std::move(fields));
}

Shape cages_shape() {
  return record({required("count", integer(1, 2048), "how many"),
                 required("form", name(), "such as OSFP or QSFP112"),
                 required("lanes", integer(1, 16), "electrical lanes in each")});
}

Shape switch_shape() {
  return entry_shape({
      required("protocol", choice(protocol_names), "infiniband or ethernet"),
      required("cages", cages_shape(), "the data cages: count, form and lanes"),
      required("modes", list(text()), "splits that every cage can use at once, like [2x400G]"),
      field("manager_ports", integer(0, 8), "further ports for fabric managers only"),
      field("buffer", size(kibibytes(64), mebibytes(1 << 20)), "the whole packet buffer"),
      field("latency", time(0s, 1ms), "through the pipeline, without the link's FEC"),
      field("switching", choice(mechanism::switching_names), "cut-through by default"),
  });
}

Shape nic_shape() {
  return entry_shape({
      field("infiniband", list(text()), "its ports as InfiniBand, like [1x400G]"),
      field("ethernet", list(text()), "its ports as Ethernet, like [2x400G, 4x200G]"),
      field("pcie", bandwidth(), "what its slot carries each way"),
      field("latency", time(0s, 1ms), "between memory and wire, at one end"),
  });
}

Shape server_shape() {
  const Shape scale_up = record({
      required("bandwidth", bandwidth(), "for each GPU, in one direction"),
      required("latency", time(0s, 1ms), "from one GPU to the next in a collective"),
      field("efficiency", number(0.01, 1), "the share that carries payload; 1 by default"),
  });
  return entry_shape({
      required("gpus", integer(1, 64), "GPUs in a server or tray"),
      required("nic", name(), "the compute NIC's catalogue name"),
      required("nics", integer(1, 64), "compute NICs in a server or tray"),
      required("cages", cages_shape(), "the compute cages: count, form and lanes"),
      field("nic_slots", list(integer(1, 64)), "each NIC's place on the faceplate, from 1"),
      field("scale_up", either({scale_up, choice({"none"})}), "NVLink or its like"),
      field("trays_per_rack", integer(1, 64), "for a rack-scale system: trays on one NVLink"),
  });
}

Shape technology_shape() {
  return entry_shape({
      required("protocol", choice(protocol_names), "infiniband or ethernet"),
      required("switches", list(name()), "tried in order when a fabric names none"),
      field("mechanisms", record(mechanism::fields()), "the preset"),
  });
}

std::vector<std::string> texts(const Node* node) {
  std::vector<std::string> all;
  if (node)
    for (const Node* item : node->each()) all.push_back(item->text);
  return all;
}

template <typename Part>
Part start_entry(const Node& entry, const Shape& shape) {
  validate(entry, shape);
  Part part;
  part.name = entry.key;
  entry.read("description", part.description);
  part.sources = texts(entry.find("source"));
  part.estimated = texts(entry.find("estimated"));
  return part;
}

Mode read_mode(const Node& item) {
  const std::size_t times = item.text.find('x');
  const std::optional<std::int64_t> ports = parse_integer(item.text.substr(0, times));
  if (times == std::string::npos || !ports || *ports < 1 || *ports > 16)
    throw InputError(item.at, in_quotes(item.text) + " is not a mode",
                     "write 1 to 16 ports and their speed, like 2x400G");
  const Node rate{Node::Kind::scalar, item.at, item.text.substr(times + 1)};
  validate(rate, speed());
  return {static_cast<int>(*ports), rate.as<Rate>()};
}

std::vector<Mode> read_modes(const Node* list) {
  std::vector<Mode> modes;
  if (list)
    for (const Node& item : list->children) modes.push_back(read_mode(item));
  return modes;
}

Cages read_cages(const Node& cages) {
  return {cages["count"].as<int>(), cages["form"].text, cages["lanes"].as<int>()};
}

std::vector<int> read_nic_slots(const Node* list, int nics) {
  std::vector<int> in_order(nics);
  std::iota(in_order.begin(), in_order.end(), 1);
  if (!list) return in_order;
  std::vector<int> slots;
  slots.reserve(nics);
  for (const Node& item : list->children) slots.push_back(item.as<int>());
  if (!std::ranges::is_permutation(slots, in_order))
    throw InputError(list->at, fmt::format("'nic_slots' does not place {} NICs", nics),
                     fmt::format("list each number from 1 to {} once", nics));
  return slots;
}

}  // namespace

Shape file_shape() {
  return record({required("weft", integer(1, 1), "the format's version"),
                 field("servers", table(anything()), "servers and trays"),
                 field("switches", table(anything()), "switches"),
                 field("nics", table(anything()), "NICs"),
                 field("technologies", table(anything()), "presets of mechanisms")});
}

Switch read_switch(const Node& entry) {
  auto part = start_entry<Switch>(entry, switch_shape());
  part.protocol = protocol_names.parse(entry["protocol"]);
  part.cages = read_cages(entry["cages"]);
  part.modes = read_modes(&entry["modes"]);
  entry.read("manager_ports", part.manager_ports);
  entry.read("buffer", part.buffer);
  entry.read("latency", part.latency);
  mechanism::switching_names.read(entry, "switching", part.switching);
  for (const Mode& mode : part.modes) {
    if (part.cages.lanes % mode.ports != 0)
      throw InputError(
          entry.key_at,
          fmt::format("{} lanes cannot be split {}", part.cages.lanes, to_string(mode)),
          "the ports of a mode must divide the cage's lanes");
    if (mode.ports * part.cages.count > most_switch_ports)
      throw InputError(
          entry.key_at,
          fmt::format("{} gives more than {} ports", to_string(mode), most_switch_ports),
          "remove the mode");
  }
  return part;
}

Nic read_nic(const Node& entry) {
  auto part = start_entry<Nic>(entry, nic_shape());
  part.infiniband = read_modes(entry.find("infiniband"));
  part.ethernet = read_modes(entry.find("ethernet"));
  entry.read("pcie", part.pcie);
  entry.read("latency", part.latency);
  if (part.infiniband.empty() && part.ethernet.empty())
    throw InputError(entry.key_at, fmt::format("the NIC '{}' has no ports", part.name),
                     "add 'infiniband' or 'ethernet', like ethernet: [1x400G]");
  return part;
}

Server read_server(const Node& entry) {
  auto part = start_entry<Server>(entry, server_shape());
  entry.read("gpus", part.gpus);
  entry.read("nic", part.nic);
  entry.read("nics", part.nics);
  entry.read("trays_per_rack", part.trays_per_rack);
  part.cages = read_cages(entry["cages"]);
  if (const Node* link = entry.find("scale_up"); link != nullptr && link->kind == Node::Kind::map)
    part.scale_up = {(*link)["bandwidth"].as<Rate>(), link->get<double>("efficiency").value_or(1),
                     (*link)["latency"].as<Duration>()};
  if (part.gpus % part.nics != 0)
    throw InputError(entry.key_at,
                     fmt::format("{} GPUs cannot share {} NICs evenly", part.gpus, part.nics),
                     "set 'nics' to a divisor of 'gpus'; several ports for one GPU are one NIC");
  if (part.nics % part.cages.count != 0 || part.cages.lanes % (part.nics / part.cages.count) != 0)
    throw InputError(entry.key_at,
                     fmt::format("{} NICs cannot share {} cages of {} lanes evenly", part.nics,
                                 part.cages.count, part.cages.lanes),
                     "correct 'nics' or 'cages'");
  // Slots that came with `like` do not describe another number of NICs.
  const Node* slots = entry.find("nic_slots");
  if (slots && slots->at.source != entry["nics"].at.source &&
      std::ssize(slots->children) != part.nics)
    slots = nullptr;
  part.nic_slots = read_nic_slots(slots, part.nics);
  return part;
}

Technology read_technology(const Node& entry) {
  auto part = start_entry<Technology>(entry, technology_shape());
  part.protocol = protocol_names.parse(entry["protocol"]);
  part.switches = texts(&entry["switches"]);
  if (const Node* keys = entry.find("mechanisms")) {
    mechanism::apply(*keys, part.mechanisms);
    part.simulated = true;
  }
  return part;
}

}  // namespace weft::catalog
