#include "sim/packet/tally.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "fabric/census.h"

namespace weft::sim::packet {
namespace {

const Egress& egress_of(const FinalState& state, std::size_t node) {
  return node < state.hosts.size() ? state.hosts[node].transport().egress()
                                   : state.switches[node - state.hosts.size()].egress();
}

void add_counters(const FinalState& state, Result& result) {
  for (std::size_t node = 0; node < state.network.nodes.size(); ++node)
    result.counters += egress_of(state, node).counters();
  for (const Switch& one : state.switches) result.counters += one.counters();
  for (const Host& host : state.hosts) {
    result.counters += host.transport().counters();
    result.counters.bytes_delivered += host.nvlink_bytes_delivered().count;
  }
}

void add_flows(const Schedule& schedule, Result& result) {
  std::vector<Duration> times;
  for (const Connection& connection : schedule.connections) {
    result.bytes_offered.count += connection.size.count * connection.messages;
    if (connection.queue_pairs > 0 && connection.finished_at != never)
      times.emplace_back(connection.finished_at - connection.started_at);
  }
  result.flows = summarize(std::move(times));
}

void add_link_use(const FinalState& state, Duration span, Result& result) {
  const fabric::Fabric& fabric = *state.network.fabric;
  std::array<std::int64_t, 3> ports{};
  for (std::size_t node = 0; node < state.network.nodes.size(); ++node) {
    for (std::uint32_t index = 0; const Port& port : state.network.nodes[node].ports) {
      const Egress::Totals totals = egress_of(state, node).totals(index++);
      const Duration sending = serialization_time(totals.bytes, port.speed);
      ensure(sending <= totals.last_busy, "no link beats its rate");
      result.paused += totals.paused;
      const auto tier = static_cast<std::size_t>(
          tier_of(fabric, fabric.links[fabric.devices[port.end.device].ports[port.end.port].link]));
      const double share = microseconds_of(sending) /
                           microseconds_of(std::max({span, totals.last_busy, Duration{1}}));
      std::optional<LinkUse>& use = result.link_use.at(tier);
      if (!use) use.emplace();
      use->mean += (share - use->mean) / static_cast<double>(++ports.at(tier));
      if (share > use->max) *use = {use->mean, share, state.network.name_of(port)};
    }
  }
}

void add_queue_peak(const FinalState& state, Result& result) {
  for (std::size_t index = 0; index < state.switches.size(); ++index) {
    const Node& node = state.network.nodes[state.hosts.size() + index];
    for (std::uint32_t port = 0; port < node.ports.size(); ++port) {
      const Bytes peak = state.switches[index].queue_peak(port);
      if (peak <= result.queue_peak) continue;
      result.queue_peak = peak;
      result.queue_peak_at = state.network.name_of(node.ports[port]);
    }
  }
}

std::int64_t data_packets_held(const FinalState& state) {
  std::int64_t held = 0;
  for (const Switch& one : state.switches) held += one.data_packets_held();
  return held;
}

void balance_books(const FinalState& state, const Result& result) {
  const Counters& counters = result.counters;
  const std::int64_t in_flight = counters.sent - counters.delivered - counters.discarded -
                                 counters.dropped - data_packets_held(state);
  ensure(state.out_of_time ? in_flight >= 0 : in_flight == 0,
         "every packet is delivered, dropped or held");
  ensure(result.time ? counters.bytes_delivered == result.bytes_offered.count
                     : counters.bytes_delivered <= result.bytes_offered.count,
         "every byte is delivered once");
}

void report_drops(const Counters& counters, Findings& findings) {
  if (counters.dropped_for_headroom > 0)
    findings.push_back({Severity::warning, "headroom-drops", "",
                        fmt::format("PFC was not lossless: {} arrived after a pause and found the "
                                    "headroom full",
                                    counted(counters.dropped_for_headroom, "packet")),
                        "raise pfc.headroom, or leave it unset to have it sized from each link"});
  if (counters.corrupted > 0)
    findings.push_back(
        {Severity::warning, "link-errors", "",
         fmt::format("link errors destroyed {}, and senders waited out {}",
                     counted(counters.corrupted, "packet"), counted(counters.timeouts, "timeout")),
         "lower the links' error rate, or 'timeout'"});
  if (counters.dropped_for_buffer > 0)
    findings.push_back(
        {Severity::warning, "buffer-drops", "",
         fmt::format("full buffers dropped {}", counted(counters.dropped_for_buffer, "packet")),
         "turn on flow control, or mark with ECN earlier"});
}

// "3 flows (a to b, c to d, e to f)", or nothing if there are none.
template <typename Test>
std::optional<std::string> flows_that(const FinalState& state, Test test) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  std::int64_t count = 0;
  for (const Connection& connection : state.schedule.connections) {
    if (connection.finished_at != never || !test(connection)) continue;
    ++count;
    if (names.size() < most_named)
      names.push_back(
          fmt::format("{} to {}", state.network.name_of(connection.from),
                      state.network.name_of(state.schedule.tasks[connection.receiver].gpu)));
  }
  if (count == 0) return std::nullopt;
  if (count > std::ssize(names)) names.emplace_back("...");
  return fmt::format("{} ({})", counted(count, "flow"), joined(names, ", "));
}

// Names the first causes, and not the flows that only wait for those.
void report_unfinished(const FinalState& state, Findings& findings) {
  const std::size_t before = findings.size();
  const auto report = [&](std::string code, std::string_view cause, std::string remedy, auto test) {
    if (const std::optional<std::string> flows = flows_that(state, test))
      findings.push_back({Severity::warning, std::move(code), "",
                          fmt::format("{} {}", *flows, cause), std::move(remedy)});
  };
  const auto failed = [&](const Connection& connection) {
    return std::ranges::any_of(std::span(state.schedule.senders)
                                   .subspan(connection.first_queue_pair, connection.queue_pairs),
                               &Sender::failed);
  };
  const auto in_flight = [](const Connection& one) { return one.posted > one.delivered; };
  report("no-path", "had no path",
         "connect their NICs; on a rail-only fabric, give traffic same_rail: true, and run "
         "collectives on one group of servers with NVLink",
         [](const Connection& connection) { return connection.stranded; });
  report("flow-failed", "gave up after too many timeouts",
         "remove the cause of loss or blocking, or raise 'timeout' or 'retries'", failed);
  if (state.out_of_time)
    findings.push_back({Severity::warning, "out-of-time", "",
                        "the run passed the engine's limit of 30 simulated minutes",
                        "use a smaller size, a shorter timeout or earlier start times"});
  else if (const std::int64_t held = data_packets_held(state); held > 0)
    report("deadlock",
           fmt::format("stopped with {} blocked by flow control", counted(held, "packet")),
           "use a topology whose paths form no cycle of buffers, such as a tree", in_flight);
  if (findings.size() == before)
    report("never-started", "waited for a trigger that never fired",
           "check each trigger's activations and count", [](const Connection&) { return true; });
}

}  // namespace

Result tally(const FinalState& state) {
  Result result;
  Time last = 0;
  for (const Task& task : state.schedule.tasks) last = std::max(last, task.finished_at);
  if (last != never) result.time = Duration{last};
  add_counters(state, result);
  add_flows(state.schedule, result);
  add_link_use(state, result.time.value_or(Duration{}), result);
  add_queue_peak(state, result);
  balance_books(state, result);
  report_drops(result.counters, result.findings);
  if (!result.time) report_unfinished(state, result.findings);
  return result;
}

}  // namespace weft::sim::packet
