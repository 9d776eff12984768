#pragma once

#include <span>

#include "sim/packet/host.h"
#include "sim/packet/switch.h"
#include "sim/result.h"

namespace weft::sim::packet {

struct FinalState {
  const Network& network;
  const Schedule& schedule;
  std::span<const Host> hosts;
  std::span<const Switch> switches;
  bool out_of_time;
};

// Adds up a finished run, checks that its books balance, and says what is stuck if anything is.
Result tally(const FinalState& state);

}  // namespace weft::sim::packet
