#include "sim/packet/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "base/words.h"
#include "sim/packet/queue_pairs.h"

namespace weft::sim::packet {
namespace {

// Each takes about 200 bytes.
constexpr std::int64_t most_queue_pairs = 20'000'000;
constexpr std::int64_t most_sequence_numbers = std::int64_t{1} << 31;

struct Demand {
  std::int64_t connections = 0;
  Bytes message{};
  std::int64_t messages = 1;
};

Demand demand_of(const Step& step) {
  if (const auto* transfer = std::get_if<Transfer>(&step.action)) return {1, transfer->size};
  if (const auto* repeat = std::get_if<Repeat>(&step.action))
    return {std::ssize(repeat->ring), repeat->size, repeat->times};
  if (const auto* exchange = std::get_if<Exchange>(&step.action))
    return {std::ssize(exchange->group) * (std::ssize(exchange->group) - 1), exchange->size};
  return {};
}

class Lowering {
 public:
  Lowering(const Network& network, const Routes& routes, const Program& program, std::uint64_t seed)
      : network_(network),
        program_(program),
        seed_(seed),
        queue_pairs_(network, routes, schedule_),
        opened_(network.gpus.size()) {}

  Schedule run() && {
    std::int64_t connections = 0;
    for (const Step& step : program_.steps) connections += demand_of(step).connections;
    schedule_.connections.reserve(connections);
    schedule_.senders.reserve(connections);
    schedule_.receivers.reserve(connections);
    for (const Step& step : program_.steps) {
      schedule_.first_task.push_back(task_count());
      std::visit([this](const auto& action) { add(action); }, step.action);
    }
    schedule_.first_task.push_back(task_count());
    link_tasks();
    return std::move(schedule_);
  }

 private:
  [[nodiscard]] std::uint32_t task_count() const {
    return static_cast<std::uint32_t>(schedule_.tasks.size());
  }

  // Returns the first of them.
  std::uint32_t add_tasks(std::span<const GpuId> gpus) {
    const std::uint32_t first = task_count();
    for (const GpuId gpu : gpus)
      schedule_.tasks.push_back({StepId{schedule_.first_task.size() - 1}, gpu});
    return first;
  }

  // The GPU on the receiver's rail, in the sender's own server.
  [[nodiscard]] GpuId relay_for(GpuId from, GpuId to) const {
    const int rail = network_.nic_of(to).rail;
    if (network_.nic_of(from).rail == rail) return from;
    const Gpu& sender = network_.gpus[from];
    for (std::size_t gpu = from - sender.position;
         gpu < network_.gpus.size() && network_.gpus[gpu].server == sender.server; ++gpu)
      if (network_.nic_of(GpuId{gpu}).rail == rail && network_.share_nvlink(from, GpuId{gpu}))
        return GpuId{gpu};
    return from;
  }

  // A task's connections must be made one after another.
  void connect(std::uint32_t sender, std::uint32_t receiver, Bytes size, std::int64_t messages,
               Path path, std::optional<std::uint8_t> lane = {}) {
    ensure(size.count > 0 && messages > 0, "a connection carries something");
    Task& task = schedule_.tasks[sender];
    if (task.connections++ == 0)
      task.first_connection = static_cast<std::uint32_t>(schedule_.connections.size());
    schedule_.tasks[receiver].expected += static_cast<std::uint32_t>(messages);
    const GpuId from = task.gpu;
    const GpuId to = schedule_.tasks[receiver].gpu;
    Connection& connection = schedule_.connections.emplace_back(
        Connection{sender, receiver, from, to, size, static_cast<std::uint32_t>(messages)});
    if (path != Path::nics && network_.share_nvlink(from, to)) return;
    connection.via = path == Path::rail ? relay_for(from, to) : from;
    queue_pairs_.open(to, lane, hash_pair(hash_pair(seed_, from), opened_[from]++));
  }

  void add(const Transfer& transfer) {
    const std::uint32_t first = add_tasks(std::array{transfer.from, transfer.to});
    connect(first, first + 1, transfer.size, 1, transfer.path, transfer.lane);
  }

  void add(const Compute& compute) {
    for (std::uint32_t task = add_tasks(compute.gpus); task < task_count(); ++task)
      schedule_.tasks[task].compute = compute.time.count();
  }

  void add(const Repeat& repeat) {
    const std::uint32_t first = add_tasks(repeat.ring);
    const auto count = static_cast<std::uint32_t>(repeat.ring.size());
    for (std::uint32_t rank = 0; rank + (repeat.open ? 1 : 0) < count; ++rank) {
      const std::int64_t in_chain = rank == 0 ? repeat.times : 0;
      schedule_.tasks[first + rank].ahead =
          static_cast<std::uint32_t>(repeat.open ? in_chain : repeat.ahead);
      connect(first + rank, first + (rank + 1) % count, repeat.size, repeat.times, Path::rail);
    }
  }

  // Each rank starts with the next one, so that they do not all turn to the same peer at once.
  // Peers on its own NVLink come last, so that they do not hold up what is bound for the network.
  void add(const Exchange& exchange) {
    const std::uint32_t first = add_tasks(exchange.group);
    const auto count = static_cast<std::uint32_t>(exchange.group.size());
    for (std::uint32_t rank = 0; rank < count; ++rank) {
      for (const bool local : {false, true}) {
        for (std::uint32_t shift = 1; shift < count; ++shift) {
          const std::uint32_t peer = (rank + shift) % count;
          if (network_.share_nvlink(exchange.group[rank], exchange.group[peer]) == local)
            connect(first + rank, first + peer, exchange.size, 1, exchange.path);
        }
      }
    }
  }

  [[nodiscard]] std::span<std::uint32_t> tasks_of(std::size_t step) {
    const std::vector<std::uint32_t>& first = schedule_.first_task;
    return std::span(by_gpu_).subspan(first[step], first[step + 1] - first[step]);
  }

  // Pairs of an earlier task and a later one on the same GPU.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> dependencies() {
    const auto gpu_of = [&](std::uint32_t task) -> std::uint32_t {
      return schedule_.tasks[task].gpu;
    };
    by_gpu_.resize(task_count());
    std::iota(by_gpu_.begin(), by_gpu_.end(), 0);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::size_t step = 0; step < program_.steps.size(); ++step) {
      std::ranges::sort(tasks_of(step), {}, gpu_of);
      for (const StepId earlier : program_.steps[step].after) {
        ensure(earlier < step, "a step comes after those that it waits for");
        std::span<std::uint32_t> fewer = tasks_of(earlier);
        std::span<std::uint32_t> more = tasks_of(step);
        if (fewer.size() > more.size()) std::swap(fewer, more);
        for (const std::uint32_t one : fewer)
          for (const std::uint32_t other : std::ranges::equal_range(more, gpu_of(one), {}, gpu_of))
            edges.emplace_back(std::min(one, other), std::max(one, other));
      }
    }
    std::ranges::sort(edges);
    return edges;
  }

  void link_tasks() {
    for (Task& task : schedule_.tasks) {
      task.waiting = 1;
      task.unfinished = 1 + task.connections + (task.expected > 0 ? 1 : 0);
    }
    for (std::size_t step = 0; step < program_.steps.size(); ++step)
      if (program_.steps[step].started_by) ++schedule_.tasks[schedule_.first_task[step]].waiting;
    for (const auto& [before, after] : dependencies()) {
      Task& task = schedule_.tasks[before];
      if (task.successors++ == 0)
        task.first_successor = static_cast<std::uint32_t>(schedule_.successors.size());
      schedule_.successors.push_back(after);
      ++schedule_.tasks[after].waiting;
    }
  }

  const Network& network_;
  const Program& program_;
  std::uint64_t seed_;
  Schedule schedule_;
  QueuePairs queue_pairs_;
  std::vector<std::uint32_t> opened_;  // Connections from each GPU so far.
  std::vector<std::uint32_t> by_gpu_;  // Each step's tasks, in the order of their GPUs.
};

}  // namespace

std::optional<std::string> exceeds_limits(const Network& network, const Program& program) {
  if (network.nodes.size() - network.hosts > Routes::most_switches)
    return fmt::format("the fabric has more than {} switches", with_commas(Routes::most_switches));
  if (std::ranges::any_of(network.nodes,
                          [](const Node& n) { return n.ports.size() >= most_ports; }))
    return fmt::format("a device has {} ports or more", with_commas(most_ports));
  const mechanism::Settings& settings = network.settings;
  std::int64_t queue_pairs = 0;
  for (const Step& step : program.steps) {
    const Demand demand = demand_of(step);
    const std::int64_t packets = divide_up(demand.message.count, settings.mtu.count);
    if (Wide{packets} * demand.messages > most_sequence_numbers)
      return fmt::format("a flow has more than {} packets", with_commas(most_sequence_numbers));
    queue_pairs += demand.connections *
                   std::min(packets, std::int64_t{settings.queue_pairs} * network.fabric->planes);
  }
  if (queue_pairs > most_queue_pairs)
    return fmt::format("it takes {} queue pairs, and the engine holds {}", with_commas(queue_pairs),
                       with_commas(most_queue_pairs));
  return std::nullopt;
}

Schedule lower(const Network& network, const Routes& routes, const Program& program,
               std::uint64_t seed) {
  return Lowering(network, routes, program, seed).run();
}

}  // namespace weft::sim::packet
