#include "sim/packet/triggers.h"

#include <algorithm>
#include <span>

namespace weft::sim::packet {

Triggers::Triggers(const Network& network, const Program& program, const Schedule& schedule) {
  for (const Trigger& trigger : program.triggers) states_.push_back({trigger});
  for (std::size_t step = 0; step < program.steps.size(); ++step) {
    const std::uint32_t task = schedule.first_task[step];
    if (const std::optional<TriggerId> trigger = program.steps[step].started_by)
      states_[*trigger].targets.push_back({network.host_of(schedule.tasks[task].gpu), task});
  }
}

void Triggers::settle(std::vector<Activation>& activations, Time window, Mailbox& mailbox) {
  std::ranges::sort(activations);
  for (const Activation& activation : activations) {
    State& state = states_[activation.trigger];
    const std::int64_t count = ++state.activations;
    std::span<const Target> started;
    if (state.rule.one_at_a_time && count <= std::ssize(state.targets))
      started = {&state.targets[count - 1], 1};
    else if (!state.rule.one_at_a_time && count == state.rule.count)
      started = state.targets;
    // The last port number, so that these come after the instant's packets at any thread count.
    for (const Target& target : started)
      mailbox.post(target.host, {.time = activation.time + window,
                                 .number = target.task,
                                 .port = most_ports - 1,
                                 .kind = Kind::start});
  }
  activations.clear();
}

}  // namespace weft::sim::packet
