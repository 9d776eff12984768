#pragma once

#include <cstdint>
#include <optional>

#include "sim/network.h"
#include "sim/program.h"
#include "sim/result.h"

namespace weft::sim::packet {

struct Options {
  std::uint64_t seed = 1;
  int threads = 1;

  // Shortens the window. That changes no result but the delay of triggers, which tests rely on.
  std::optional<Duration> window{};
};

// Runs the program until nothing is left to happen. The result does not depend on `threads`.
Result simulate(const Network& network, const Program& program, const Options& options);

}  // namespace weft::sim::packet
