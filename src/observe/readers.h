#pragma once

#include "observe/lines.h"
#include "observe/scenario.h"

// One reader for each format, and what they share.
namespace weft::observe {

Topology read_htsim_topology(const TextFile& file, Findings& findings);

// HPCC's, and SimAI's extension of it.
Topology read_link_list(const TextFile& file, Findings& findings);

// Removes the links that the file lists as failed from the topology.
FlowList read_htsim_matrix(const TextFile& file, Topology& topology,
                           std::optional<Duration> start_unit, Findings& findings);

FlowList read_hpcc_flows(const TextFile& file, const Topology& topology, Findings& findings);

PhaseList read_simai_workload(const TextFile& file, const Topology& topology, Findings& findings);

// These files know no hardware: servers and switches with ports enough, and no delays of their own.
inline constexpr int most_device_ports = 8191;
fabric::Group plain_servers(int gpus);
catalog::Switch plain_switch(Duration latency);

// Joins the next free ports of two devices. `a_nic` and `b_nic` matter on servers.
void join(fabric::Fabric& fabric, fabric::DeviceId a, int a_nic, fabric::DeviceId b, int b_nic,
          const fabric::Link& link);

// The GPU for a node number in a traffic file.
std::uint32_t gpu_named(const Lines& lines, std::string_view text, const Topology& topology);

// The word times `unit`.
Duration time_in(const Lines& lines, std::size_t index, Duration unit);

// For formats whose own programs stop reading at a count: notes any more lines that look like data.
void note_lines_past_count(Lines& lines, std::string_view noun, Findings& findings);

}  // namespace weft::observe
