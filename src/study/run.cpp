#include "study/run.h"

#include <fmt/core.h>

#include <new>

namespace weft::study {
namespace {

void add_with_subject(Findings& findings, const Findings& more, const std::string& subject) {
  for (Finding finding : more) {
    finding.subject = subject;
    add_once(findings, finding);
  }
}

}  // namespace

void execute(const sim::Network& network, const workload::Job& job,
             const sim::packet::Options& options, Run& run, Findings& findings) {
  try {
    run.result = sim::packet::simulate(network, job.program, options);
  } catch (const std::bad_alloc&) {
    run.result = sim::Result{.findings = {{Severity::warning, "simulation-too-large", "",
                                           "the simulation ran out of memory",
                                           "run it on fewer GPUs, or with --threads 1"}}};
  }
  if (job.bus_bytes && run.result->time > Duration{0})
    run.bus_gigabytes_per_second = *job.bus_bytes / microseconds_of(*run.result->time) / 1e3;
  add_with_subject(findings, network.findings, run.fabric);
  add_with_subject(findings, job.findings, subject_of(run));
  add_with_subject(findings, run.result->findings, subject_of(run));
}

Finding not_simulated(std::string subject, std::string_view what) {
  return {Severity::unknown, "not-simulated", std::move(subject),
          fmt::format("this version of weft has no model of {}", what),
          "see docs/simulation.md for what it can run"};
}

}  // namespace weft::study
