// SimAI's workload, as AICB writes it: a policy and its parallelism, a count, then a row for each
// layer with the compute and collective of its forward pass, input gradient and weight gradient.

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "observe/readers.h"

namespace weft::observe {
namespace {

using cluster::Operation;

struct Parallelism {
  int gpus = 0;
  int tensor = 1;
  int expert = 1;
  int pipeline = 1;

  [[nodiscard]] int data() const { return gpus / (tensor * pipeline); }
};

Parallelism read_header(const Lines& lines, int available, Findings& findings) {
  Parallelism split{available};
  const auto ignore = [&](std::string_view what) {
    add_once(findings, {Severity::warning, "input-ignored", lines.at().source,
                        fmt::format("{} are not simulated", what),
                        "read the time as that of the layers' compute and collectives alone"});
  };
  for (std::size_t index = 1; index + 1 < lines.size(); ++index) {
    std::string key = lower_case(lines.word(index));
    if (key.ends_with(':')) key.pop_back();
    const auto count = [&] {
      return static_cast<int>(lines.integer(index + 1, key, 1, available));
    };
    if (key == "model_parallel_npu_group") split.tensor = count();
    if (key == "ep") split.expert = count();
    if (key == "pp") split.pipeline = count();
    if (key == "all_gpus") split.gpus = count();
    if (key == "checkpoints" && lines.word(index + 1) != "0") ignore("recomputed layers");
  }
  if (split.pipeline > 1) ignore("sends between pipeline stages");
  if (split.gpus % (std::int64_t{split.tensor} * split.pipeline) != 0 ||
      split.data() % split.expert != 0)
    throw InputError(lines.at(),
                     fmt::format("tensor {}, pipeline {} and expert {} do not divide {} GPUs",
                                 split.tensor, split.pipeline, split.expert, split.gpus),
                     "correct the parallelism or all_gpus");
  if (split.gpus < available)
    findings.push_back({Severity::warning, "size-mismatch", lines.at().source,
                        fmt::format("the workload is for {} GPUs, and runs on the first of the "
                                    "topology's {}",
                                    split.gpus, available),
                        "set all_gpus to use them all"});
  return split;
}

// Three columns from `index`: compute in nanoseconds, the collective and its bytes.
Phase read_phase(const Lines& lines, std::size_t index, const Parallelism& split, Groups usual) {
  Phase phase{.compute = time_in(lines, index, std::chrono::nanoseconds{1}), .groups = usual};
  std::string name = lower_case(lines.word(index + 1, "a collective"));
  const Bytes size{lines.integer(index + 2, "the size", 0, largest_flow.count)};
  if (name.ends_with("_dp_ep"))
    phase.groups = {split.data() / split.expert, split.tensor * split.expert};
  else if (name.ends_with("_ep"))
    phase.groups = {split.expert, split.tensor};
  name = name.substr(0, name.find('_'));
  if (name == "none") return phase;
  // In the order of cluster::Operation.
  const std::vector<std::string> known{"allreduce", "allgather", "reducescatter", "alltoall"};
  const auto operation = std::ranges::find(known, name);
  if (operation == known.end())
    throw InputError(lines.at(index + 1),
                     "weft cannot run the collective " + in_quotes(lines.word(index + 1)),
                     "use NONE, ALLREDUCE, ALLGATHER, REDUCESCATTER or ALLTOALL");
  if (size > Bytes{0} && phase.groups.size > 1)
    phase.collective = {static_cast<Operation>(operation - known.begin()), size};
  return phase;
}

}  // namespace

PhaseList read_simai_workload(const TextFile& file, const Topology& topology, Findings& findings) {
  Lines lines(file);
  lines.expect("the policy");
  const bool micro = lower_case(lines.word(0)) == "micro";
  const auto available = topology.gpus();
  const Parallelism split = read_header(lines, static_cast<int>(available), findings);
  const Groups tensor{split.tensor, 1};
  const Groups data{split.data(), split.tensor};

  // A transformer goes forward through the rows and then back, and does not wait for its weight
  // gradients. A micro-benchmark runs each row's last collective in turn.
  PhaseList list{split.gpus};
  std::vector<Phase> backward;
  lines.expect("the number of rows");
  for (std::int64_t left = lines.integer(0, "the number of rows", 1, 1 << 20); left > 0; --left) {
    lines.expect("all the rows that it counts");
    Phase weights = read_phase(lines, 8, split, data);
    weights.blocking = micro;
    list.phases.push_back(micro ? weights : read_phase(lines, 2, split, tensor));
    if (!micro) backward.insert(backward.end(), {weights, read_phase(lines, 5, split, tensor)});
  }
  list.phases.insert(list.phases.end(), backward.rbegin(), backward.rend());
  note_lines_past_count(lines, "row", findings);
  return list;
}

}  // namespace weft::observe
