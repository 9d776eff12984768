// Time advances in windows no longer than the shortest link delay. Nothing that is sent in a
// window can arrive in it, so within one every device is independent: it takes its arrivals as one
// batch, orders them and runs them against its own queues while those are in cache. There is no
// global list of events. Idle devices and empty windows are skipped, and a device's timers are its
// own. Threads own fixed sets of devices and meet at a barrier after each window.
//
// This folder is compiled as one unit. Each device's loop is marked `flatten`, and what it rarely
// calls `noinline`, so that a packet's whole path through a device is straight code.

#include "sim/packet/engine.h"

#include <algorithm>
#include <barrier>
#include <bit>
#include <thread>

#include "sim/packet/host.h"
#include "sim/packet/switch.h"
#include "sim/packet/tally.h"

namespace weft::sim::packet {
namespace {

struct Pace {
  Time window = Mailbox::longest_window;
  Time horizon = 0;  // The longest that a packet takes to reach a neighbour.
};

Pace pace_of(const Network& network, const Options& options) {
  Pace pace;
  if (options.window) pace.window = std::min(pace.window, options.window->count());
  for (const Node& node : network.nodes) {
    for (const Port& port : node.ports) {
      const Duration three_packets =
          serialization_time(network.settings.largest_packet() * 3, port.rate);
      pace.window = std::min(pace.window, port.delay.count());
      pace.horizon = std::max(
          pace.horizon, (three_packets + port.delay + network.nodes[port.peer].latency).count());
    }
  }
  return pace;
}

struct alignas(64) Worker {
  Worker(std::size_t nodes, Pace pace)
      : mailbox(nodes, pace.window, pace.horizon),
        arrivals(pace.window),
        owned(divide_up(nodes, 64)) {}

  Mailbox mailbox;
  Arrivals arrivals;
  std::vector<std::uint64_t> owned;  // A bit for each device.
  std::vector<Packet> merged;
  std::vector<Activation> activations;
};

class Engine {
 public:
  Engine(const Network& network, const Program& program, const Options& options)
      : network_(network),
        routes_(network),
        schedule_(lower(network, routes_, program, options.seed)),
        triggers_(network, program, schedule_),
        pace_(pace_of(network, options)),
        wakes_(network.nodes.size(), never) {
    for (int thread = 0; thread < options.threads; ++thread)
      workers_.emplace_back(network.nodes.size(), pace_);
    build_devices(program, options.seed);
    for (std::uint32_t task = 0; task < schedule_.tasks.size(); ++task) {
      const NodeId host = network.host_of(schedule_.tasks[task].gpu);
      const Time time =
          std::min(never - 1, program.steps[schedule_.tasks[task].step].earliest.count());
      hosts_[host].start_task_at(task, time);
      wakes_[host] = std::min(wakes_[host], time);
    }
    for (std::uint32_t host = 0; host < hosts_.size(); ++host)
      if (wakes_[host] != never) workers_.front().mailbox.wake(host, wakes_[host]);
  }

  Result run() {
    open_next_window();
    if (workers_.size() == 1) {
      for (; running_; open_next_window()) run_window(workers_.front());
    } else {
      std::barrier barrier(std::ssize(workers_), [this]() noexcept { open_next_window(); });
      std::vector<std::jthread> threads;
      threads.reserve(workers_.size());
      for (Worker& worker : workers_)
        threads.emplace_back([&] {
          for (; running_; barrier.arrive_and_wait()) run_window(worker);
        });
    }
    return tally({network_, schedule_, hosts_, switches_, out_of_time_});
  }

 private:
  // Each thread gets an equal run of the hosts, and every so-manieth switch, which spreads each
  // tier over them.
  void build_devices(const Program& program, std::uint64_t seed) {
    hosts_.reserve(network_.hosts);
    switches_.reserve(network_.nodes.size() - network_.hosts);
    for (std::size_t node = 0; node < network_.nodes.size(); ++node) {
      const bool is_host = node < network_.hosts;
      Worker& worker =
          workers_[is_host ? node * workers_.size() / network_.hosts : node % workers_.size()];
      worker.owned[node / 64] |= std::uint64_t{1} << (node % 64);
      const Random random(hash_pair(~seed, node));
      if (is_host)
        hosts_.emplace_back(network_, NodeId{node}, program, schedule_, random, worker.mailbox,
                            worker.activations);
      else
        switches_.emplace_back(network_, routes_, NodeId{node}, random, worker.mailbox);
    }
  }

  // Runs alone, between windows.
  void open_next_window() {
    Worker& first = workers_.front();
    for (Worker& worker : workers_) {
      if (&worker == &first) continue;
      first.activations.insert(first.activations.end(), worker.activations.begin(),
                               worker.activations.end());
      worker.activations.clear();
    }
    triggers_.settle(first.activations, pace_.window, first.mailbox);

    std::optional<std::int64_t> next;
    for (const Worker& worker : workers_)
      if (const auto own = worker.mailbox.next_window(); own && (!next || *own < *next)) next = own;
    out_of_time_ = next && *next * pace_.window > time_limit;
    running_ = next && !out_of_time_;
    if (!running_) return;
    start_ = *next * pace_.window;
    for (Worker& worker : workers_) worker.mailbox.advance_to(*next);
  }

  void run_window(Worker& worker) {
    for (std::size_t word = 0; word < worker.owned.size(); ++word) {
      std::uint64_t active = 0;
      for (const Worker& sender : workers_) active |= sender.mailbox.active()[word];
      for (active &= worker.owned[word]; active != 0; active &= active - 1)
        run_device(worker, static_cast<std::uint32_t>(word * 64 + std::countr_zero(active)));
    }
  }

  std::span<const Packet> gather(Worker& worker, std::uint32_t node) {
    if (workers_.size() == 1) return worker.mailbox.take(node);
    worker.merged.clear();
    for (Worker& sender : workers_) {
      const std::span<const Packet> batch = sender.mailbox.take(node);
      worker.merged.insert(worker.merged.end(), batch.begin(), batch.end());
    }
    return worker.merged;
  }

  void run_device(Worker& worker, std::uint32_t node) {
    worker.arrivals.order(gather(worker, node), start_);
    const Time end = start_ + pace_.window;
    const Time wake = node < hosts_.size()
                          ? hosts_[node].run(worker.arrivals, end)
                          : switches_[node - hosts_.size()].run(worker.arrivals, end);
    // A wake-up that is already booked, and no later, will do: the device then names the next.
    if (wakes_[node] < end) wakes_[node] = never;
    if (wake >= wakes_[node]) return;
    wakes_[node] = wake;
    worker.mailbox.wake(node, wake);
  }

  const Network& network_;
  Routes routes_;
  Schedule schedule_;
  Triggers triggers_;
  Pace pace_;
  std::vector<Time> wakes_;
  std::vector<Worker> workers_;  // Devices point into these.
  std::vector<Host> hosts_;
  std::vector<Switch> switches_;
  Time start_ = 0;
  bool running_ = false;
  bool out_of_time_ = false;
};

}  // namespace

Result simulate(const Network& network, const Program& program, const Options& options) {
  if (const std::optional<std::string> excess = exceeds_limits(network, program))
    return {.findings = {{Severity::warning, "simulation-too-large", "",
                          "too large to simulate packet by packet: " + *excess,
                          "run it on fewer GPUs, or with a smaller size or fewer queue pairs"}}};
  return Engine(network, program, options).run();
}

}  // namespace weft::sim::packet
