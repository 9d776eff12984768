#pragma once

#include "sim/packet/engine.h"
#include "study/plan.h"
#include "workload/job.h"

namespace weft::study {

// Simulates the job into `run`, and adds what there is to say about it to `findings`.
void execute(const sim::Network& network, const workload::Job& job,
             const sim::packet::Options& options, Run& run, Findings& findings);

// For a workload or a technology that there is no model for.
Finding not_simulated(std::string subject, std::string_view what);

inline std::string subject_of(const Run& run) { return run.fabric + "/" + run.workload; }

}  // namespace weft::study
