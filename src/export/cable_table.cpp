#include "export/cable_table.h"

#include <fmt/core.h>

#include "base/csv.h"

namespace weft::exports {

std::string cable_table(const study::Candidate& candidate) {
  std::string table;
  append_csv_row(table, {"id", "network", "a_rack", "a_u", "a_device", "a_model", "a_port",
                         "a_part", "b_rack", "b_u", "b_device", "b_model", "b_port", "b_part",
                         "cable_part", "route_m", "length_m", "speed_gbps", "plane"});
  for (const study::Part& part : candidate.parts) {
    const fabric::Fabric& fabric = part.design.fabric;
    for (const fabric::Link& link : fabric.links) {
      const std::string& lower = fabric.devices[link.a.device].name;
      std::vector<std::string> row{fmt::format("{}-{}", lower, fabric.port_name(link.a)),
                                   "compute"};
      for (const fabric::End& end : {link.a, link.b})
        row.insert(row.end(), {"", "", fabric.devices[end.device].name,
                               fabric.model_name(end.device), fabric.port_name(end), ""});
      row.insert(row.end(), {"", "", "", fmt::format("{}", gbps_of(link.speed)),
                             std::to_string(fabric.devices[link.b.device].plane + 1)});
      append_csv_row(table, row);
    }
  }
  return table;
}

}  // namespace weft::exports
