#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/units.h"

namespace weft::sim {

// From a flow's start to its last acknowledgement. Percentiles are by nearest rank.
struct FlowTimes {
  std::int64_t count = 0;
  Duration min{};
  Duration median{};
  Duration p99{};
  Duration max{};

  bool operator==(const FlowTimes&) const = default;
};

FlowTimes summarize(std::vector<Duration> times);

// Each simulated device keeps its own; they are added up at the end.
struct Counters {
  std::int64_t sent = 0;  // Data packets, as are the next four.
  std::int64_t delivered = 0;
  std::int64_t dropped = 0;
  std::int64_t discarded = 0;  // By the receiver, as out of order or already held.
  std::int64_t retransmitted = 0;
  std::int64_t dropped_for_headroom = 0;  // Packets of any kind, as are the next two.
  std::int64_t dropped_for_buffer = 0;
  std::int64_t corrupted = 0;
  std::int64_t pauses = 0;
  std::int64_t marks = 0;
  std::int64_t cnps = 0;
  std::int64_t timeouts = 0;
  std::int64_t bytes_delivered = 0;  // Payload, over the network and NVLink.

  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;
};

// The share of the run that links spent sending, each direction apart.
struct LinkUse {
  double mean = 0;
  double max = 0;
  std::string busiest{};  // The sending port.

  bool operator==(const LinkUse&) const = default;
};

struct Result {
  std::optional<Duration> time{};  // Empty if the run could not finish.
  FlowTimes flows{};               // Those that crossed the network and finished.
  Counters counters{};
  Bytes bytes_offered{};
  std::array<std::optional<LinkUse>, 3> link_use{};  // By fabric::Tier.
  Bytes queue_peak{};
  std::string queue_peak_at{};
  Duration paused{};    // Summed over ports and lanes.
  Findings findings{};  // Without subjects.

  bool operator==(const Result&) const = default;
};

}  // namespace weft::sim
