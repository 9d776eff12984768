#pragma once

#include <cstdint>
#include <optional>

#include "base/finding.h"
#include "cluster/cluster.h"
#include "observe/scenario.h"
#include "sim/program.h"
#include "workload/collectives.h"

namespace weft::workload {

// A program, and what is needed to read its result.
struct Job {
  sim::Program program{};
  std::optional<double> bus_bytes{};  // Over the time, they give the bus bandwidth.
  Findings findings{};                // Without subjects.
};

// Plain transfers between the ranks' NICs. The seed alone picks a permutation, so every candidate
// runs the same one. Its bus bandwidth is that of one NIC: the receiver's, in an incast.
Job traffic_job(const sim::Network& network, const Ranks& ranks, const cluster::Traffic& traffic,
                std::uint64_t seed);

// Time runs from the first flow's start. The file's priorities become lanes, in order.
Job replayed_job(const observe::FlowList& list);
int lanes_used(const observe::FlowList& list);

Job replayed_job(const sim::Network& network, const observe::PhaseList& list);

}  // namespace weft::workload
