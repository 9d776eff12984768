#include "report/document.h"
#include "report/json.h"

namespace weft::report {
namespace {

double gigabytes_per_second(Rate rate) { return gbps_of(rate) / 8; }

Json cages_json(const catalog::Cages& cages) {
  return {{"count", cages.count}, {"form", cages.form}, {"lanes", cages.lanes}};
}

Json modes_json(const std::vector<catalog::Mode>& modes) {
  Json json = Json::array();
  for (const catalog::Mode& mode : modes)
    json.push_back({{"ports", mode.ports}, {"speed_gbps", gbps_of(mode.speed)}});
  return json;
}

Json fields_of(const catalog::Server& part) {
  const auto scale_up = [](const catalog::ScaleUp& link) {
    return Json{{"bandwidth_GBps", gigabytes_per_second(link.bandwidth)},
                {"efficiency", link.efficiency},
                {"latency_us", microseconds_of(link.latency)}};
  };
  return {{"gpus", part.gpus},
          {"nic", part.nic},
          {"nics", part.nics},
          {"cages", cages_json(part.cages)},
          {"scale_up", or_null(part.scale_up, scale_up)},
          {"trays_per_rack", or_null(part.trays_per_rack)}};
}

Json fields_of(const catalog::Switch& part) {
  return {{"protocol", catalog::protocol_names(part.protocol)},
          {"cages", cages_json(part.cages)},
          {"modes", modes_json(part.modes)},
          {"manager_ports", part.manager_ports},
          {"buffer_bytes", or_null(part.buffer, &Bytes::count)},
          {"latency_us", or_null(part.latency, microseconds_of)},
          {"switching", mechanism::switching_names(part.switching)}};
}

Json fields_of(const catalog::Nic& part) {
  return {{"infiniband", modes_json(part.infiniband)},
          {"ethernet", modes_json(part.ethernet)},
          {"pcie_GBps", or_null(part.pcie, gigabytes_per_second)},
          {"latency_us", or_null(part.latency, microseconds_of)}};
}

Json fields_of(const catalog::Technology& part) {
  return {{"protocol", catalog::protocol_names(part.protocol)},
          {"switches", part.switches},
          {"simulated", part.simulated}};
}

template <typename Part>
Json section_json(const catalog::Section<Part>& section) {
  Json json = Json::object();
  for (const Part& part : section.parts) {
    Json& entry = json[part.name] = {{"description", part.description}};
    entry.update(fields_of(part));
    entry["estimated"] = part.estimated;
    entry["sources"] = part.sources;
  }
  return json;
}

}  // namespace

std::string catalog_json(const catalog::Catalog& catalog) {
  return document({{"servers", section_json(catalog.servers)},
                   {"switches", section_json(catalog.switches)},
                   {"nics", section_json(catalog.nics)},
                   {"technologies", section_json(catalog.technologies)}},
                  {});
}

}  // namespace weft::report
