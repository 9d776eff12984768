#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "base/index.h"
#include "base/units.h"
#include "sim/network.h"

// What the GPUs do. Workloads write programs and engines run them, and neither knows the other.
namespace weft::sim {

using StepId = Index<struct StepTag>;
using TriggerId = Index<struct TriggerTag>;

enum class Path : std::uint8_t {
  nics,      // From the sender's NIC to the receiver's, even within a server.
  shortest,  // Over NVLink where both GPUs are on one; else as `nics`.
  rail,      // As `shortest`, but first over NVLink to a GPU on the receiver's rail: NCCL's PXN.
};

struct Transfer {
  GpuId from{};
  GpuId to{};
  Bytes size{};
  Path path = Path::nics;
  std::optional<std::uint8_t> lane{};  // Else flows take the lanes in turn.
};

struct Compute {
  std::vector<GpuId> gpus{};
  Duration time{};
};

// Each GPU of a ring sends `times` messages to the next. It has the first `ahead` at hand, and
// each later one follows from a message received.
struct Repeat {
  std::vector<GpuId> ring{};
  Bytes size{};
  std::int64_t times = 1;
  std::int64_t ahead = 1;
  bool open = false;  // A chain: the first GPU has every message, and the last sends none.
};

// Each GPU of the group sends `size` to every other.
struct Exchange {
  std::vector<GpuId> group{};
  Bytes size{};
  Path path = Path::nics;
};

// A GPU starts its part in a step once `earliest` has come, its own parts in the steps `after` are
// done and any trigger has fired. Its part is done when all it sends is acknowledged and all it
// expects has arrived. Receiving waits for nothing, as with RDMA writes.
struct Step {
  std::variant<Transfer, Compute, Repeat, Exchange> action{};
  Duration earliest{};
  std::vector<StepId> after{};

  // For transfers only.
  std::optional<TriggerId> started_by{};
  std::optional<TriggerId> on_acknowledged{};
  std::optional<TriggerId> on_received{};
};

// A dependency between GPUs that no packet carries.
struct Trigger {
  int count = 1;               // It fires at this activation, and starts all its steps.
  bool one_at_a_time = false;  // Instead, each activation starts its next step.
};

struct Program {
  std::vector<Step> steps{};
  std::vector<Trigger> triggers{};
};

}  // namespace weft::sim
