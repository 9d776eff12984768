#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/cluster.h"
#include "design/topology.h"
#include "sim/result.h"

namespace weft::study {

struct Options {
  std::vector<std::string> fabrics{};  // All, if empty; as is the next.
  std::vector<std::string> workloads{};
  std::uint64_t seed = 1;
  std::optional<int> threads{};  // Else one for each core, on separate runs.
};

struct Part {
  cluster::FabricSpec spec;
  design::Design design;
};

struct Candidate {
  std::string name;
  std::vector<Part> parts{};  // Its fabrics, side by side. None if any could not be designed.
  fabric::Census census{};
};

// One workload on one fabric.
struct Run {
  std::string fabric;
  std::string workload;
  std::string description{};
  std::vector<std::string> groups{};
  std::int64_t gpus = 0;
  std::optional<std::string> algorithm{};
  std::optional<sim::Result> result{};  // Empty if weft has no model for it.
  std::optional<double> bus_gigabytes_per_second{};

  [[nodiscard]] bool finished() const { return result && result->time; }
};

struct Plan {
  std::string name;
  std::vector<cluster::Group> groups{};
  std::optional<std::string> chosen{};
  std::optional<std::uint64_t> seed{};  // Set once workloads are run.
  std::vector<Candidate> candidates{};
  std::vector<Run> runs{};
  Findings findings{};
};

// A candidate that cannot be built gets an error finding, and the others go on.
Plan design_candidates(const cluster::Cluster& cluster, const Options& options);

// Runs each workload on each candidate that was designed.
void run_workloads(const cluster::Cluster& cluster, const Options& options, Plan& plan);

}  // namespace weft::study
