#include <fmt/core.h>

#include <map>
#include <set>

#include "base/random.h"
#include "workload/job.h"

namespace weft::workload {
namespace {

using cluster::Pattern;

// One rank for each NIC: all together, or rail by rail.
std::map<int, Ranks> circles_of(const sim::Network& network, const Ranks& ranks, bool same_rail) {
  std::map<int, Ranks> circles;
  std::set<std::uint32_t> seen;
  for (const sim::GpuId gpu : ranks)
    if (seen.insert(network.gpus[gpu].nic).second)
      circles[same_rail ? network.nic_of(gpu).rail : 0].push_back(gpu);
  std::erase_if(circles, [](const auto& circle) { return circle.second.size() < 2; });
  return circles;
}

// Uniform among the permutations in which nobody sends to itself.
void add_permutation(sim::Program& program, const Ranks& nics, Bytes size, Random& random) {
  Ranks targets = nics;
  while (!std::ranges::equal(nics, targets, std::not_equal_to{})) random.shuffle(targets);
  for (std::size_t index = 0; index < nics.size(); ++index)
    program.steps.push_back({sim::Transfer{nics[index], targets[index], size}});
}

// To the first NIC, from others that are spread evenly over the rest. Returns how many send.
std::size_t add_incast(Job& job, const Ranks& nics, const cluster::Traffic& traffic) {
  const std::size_t others = nics.size() - 1;
  const std::size_t wanted = traffic.senders.value_or(others);
  const std::size_t senders = std::min(wanted, others);
  if (senders < wanted)
    add_once(job.findings,
             {Severity::warning, "size-mismatch", "",
              fmt::format("the incast asks for {} senders, and has {}", wanted, senders),
              "lower 'senders', or give the workload more GPUs"});
  for (std::size_t sender = 1; sender <= senders; ++sender)
    job.program.steps.push_back(
        {sim::Transfer{nics[sender * others / senders], nics.front(), traffic.size}});
  return senders;
}

}  // namespace

Job traffic_job(const sim::Network& network, const Ranks& ranks, const cluster::Traffic& traffic,
                std::uint64_t seed) {
  Job job;
  Random random(seed);
  for (const auto& [rail, nics] : circles_of(network, ranks, traffic.same_rail)) {
    std::size_t transfers = 1;  // At the busiest NIC.
    if (traffic.pattern == Pattern::permutation) {
      add_permutation(job.program, nics, traffic.size, random);
    } else if (traffic.pattern == Pattern::incast) {
      transfers = add_incast(job, nics, traffic);
    } else {
      job.program.steps.push_back({sim::Exchange{nics, traffic.size}});
      transfers = nics.size() - 1;
    }
    job.bus_bytes = std::max(job.bus_bytes.value_or(0), static_cast<double>(traffic.size.count) *
                                                            static_cast<double>(transfers));
  }
  if (!job.bus_bytes)
    job.findings.push_back({Severity::warning, "size-mismatch", "",
                            "no NIC has another to send to, so nothing is sent",
                            "give the workload more servers"});
  return job;
}

}  // namespace weft::workload
