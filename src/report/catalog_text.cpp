#include <fmt/core.h>

#include "report/grid.h"
#include "report/terminal.h"

namespace weft::report {
namespace {

using Row = std::vector<std::string>;

std::string modes_text(const std::vector<catalog::Mode>& modes) {
  std::vector<std::string> words;
  words.reserve(modes.size());
  for (const catalog::Mode& mode : modes) words.push_back(to_string(mode));
  return words.empty() ? "-" : joined(words, " ");
}

std::string gigabytes_per_second(Rate rate) { return fmt::format("{:g} GB/s", gbps_of(rate) / 8); }

template <typename Value>
std::optional<std::string> text_of(const std::optional<Value>& value) {
  return value ? std::optional(to_string(*value)) : std::nullopt;
}

std::string figure(const catalog::Entry& entry, std::string_view key,
                   const std::optional<std::string>& text) {
  const bool estimated = std::ranges::find(entry.estimated, key) != entry.estimated.end();
  return text ? fmt::format("{}{}", estimated ? "~" : "", *text) : "unknown";
}

Row row_of(const catalog::Server& part) {
  const std::string link = part.scale_up ? gigabytes_per_second(part.scale_up->bandwidth) : "none";
  return {part.name, std::to_string(part.gpus), fmt::format("{} x {}", part.nics, part.nic),
          figure(part, "scale_up", link),
          counted(std::int64_t{part.gpus} * part.trays_per_rack.value_or(1), "GPU")};
}

Row row_of(const catalog::Switch& part) {
  return {part.name,
          std::string(catalog::protocol_names(part.protocol)),
          fmt::format("{} {}", part.cages.count, part.cages.form),
          figure(part, "modes", modes_text(part.modes)),
          figure(part, "buffer", text_of(part.buffer)),
          figure(part, "latency", text_of(part.latency))};
}

Row row_of(const catalog::Nic& part) {
  return {part.name, modes_text(part.infiniband), modes_text(part.ethernet),
          figure(part, "pcie",
                 part.pcie ? std::optional(gigabytes_per_second(*part.pcie)) : std::nullopt),
          figure(part, "latency", text_of(part.latency))};
}

Row row_of(const catalog::Technology& part) { return {part.name, part.description}; }

template <typename Part>
std::string table_of(const catalog::Section<Part>& section, Row heads) {
  if (section.parts.empty()) return "";
  Grid grid;
  grid.add(std::move(heads));
  for (const Part& part : section.parts) {
    Row row = row_of(part);
    row.front().insert(0, "  ");
    grid.add(std::move(row));
  }
  return grid.render() + "\n";
}

std::string value_text(const Node& node) {
  if (node.kind == Node::Kind::scalar) return node.text;
  const bool map = node.kind == Node::Kind::map;
  std::vector<std::string> items;
  items.reserve(node.children.size());
  for (const Node& child : node.children)
    items.push_back((map ? child.key + ": " : "") + value_text(child));
  return fmt::format("{}{}{}", map ? '{' : '[', joined(items, ", "), map ? '}' : ']');
}

std::string entry_text(const Node& entry) {
  Grid grid;
  grid.add({entry.key});
  for (const Node& child : entry.children) {
    if (child.key != "source") {
      grid.add({"  " + child.key, value_text(child)});
      continue;
    }
    for (const Node* source : child.each()) grid.add({"  source", source->text});
  }
  return grid.render();
}

}  // namespace

std::string catalog_text(const catalog::Catalog& catalog) {
  std::vector<const Node*> entries;
  const auto collect = [&](const auto& section, std::string_view kind) {
    for (const catalog::Entry& part : section.parts)
      entries.push_back(&catalog.document[kind][part.name]);
  };
  collect(catalog.servers, "servers");
  collect(catalog.switches, "switches");
  collect(catalog.nics, "nics");
  collect(catalog.technologies, "technologies");
  if (entries.size() == 1) return entry_text(*entries.front());

  return table_of(catalog.servers, {"Servers", "GPUs", "NICs", "NVLink, one way", "NVLink spans"}) +
         table_of(catalog.switches,
                  {"Switches", "Protocol", "Cages", "Modes", "Buffer", "Latency"}) +
         table_of(catalog.nics, {"NICs", "InfiniBand", "Ethernet", "PCIe", "Latency"}) +
         table_of(catalog.technologies, {"Technologies", ""}) +
         "~ marks an estimate. `weft catalog NAME` shows an entry with its sources.\n";
}

}  // namespace weft::report
