#pragma once

#include <cstdint>
#include <vector>

#include "sim/packet/mailbox.h"
#include "sim/packet/schedule.h"
#include "sim/program.h"

namespace weft::sim::packet {

struct Activation {
  Time time;
  std::uint32_t trigger;

  auto operator<=>(const Activation&) const = default;
};

// A program's triggers. They belong to no device, so they are settled between windows, and the
// steps that they start hear of it one window later.
class Triggers {
 public:
  Triggers(const Network& network, const Program& program, const Schedule& schedule);

  // Empties `activations`.
  void settle(std::vector<Activation>& activations, Time window, Mailbox& mailbox);

 private:
  struct Target {
    NodeId host;
    std::uint32_t task;
  };

  struct State {
    Trigger rule;
    std::vector<Target> targets{};
    std::int64_t activations = 0;
  };

  std::vector<State> states_;
};

}  // namespace weft::sim::packet
