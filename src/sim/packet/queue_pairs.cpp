#include "sim/packet/queue_pairs.h"

#include <algorithm>

#include "base/random.h"

namespace weft::sim::packet {

// Every pair of the NICs' ports that is joined by the fewest switches.
void QueuePairs::find_paths(const Nic& from, const Nic& to) {
  paths_.clear();
  int fewest = std::numeric_limits<int>::max();
  for (const std::uint16_t out : from.ports) {
    for (const std::uint16_t in : to.ports) {
      const std::optional<int> hops =
          routes_.hops(network_.nodes[from.host].ports[out], network_.nodes[to.host].ports[in]);
      if (!hops || *hops > fewest) continue;
      if (*hops < fewest) paths_.clear();
      fewest = *hops;
      paths_.emplace_back(out, in);
    }
  }
}

QueuePairEnd QueuePairs::end_toward(const Port& far, std::uint16_t port, std::uint64_t hash) const {
  const bool by_destination = network_.settings.routing == mechanism::Routing::by_destination;
  return {.connection = static_cast<std::uint32_t>(schedule_.connections.size() - 1),
          .label = by_destination ? routes_.ordinal_of(far) : static_cast<std::uint32_t>(hash),
          .to = routes_.address_of(far),
          .port = port};
}

void QueuePairs::open(GpuId to, std::optional<std::uint8_t> lane, std::uint64_t identity) {
  Connection& connection = schedule_.connections.back();
  const mechanism::Settings& settings = network_.settings;
  const Nic& source = network_.nic_of(connection.via);
  const Nic& target = network_.nic_of(to);
  find_paths(source, target);
  connection.stranded = paths_.empty();
  if (connection.stranded) return;

  // Queue pairs share a message in whole packets; the last has the short one.
  const std::int64_t packets = divide_up(connection.size.count, settings.mtu.count);
  const std::int64_t count =
      std::min<std::int64_t>(packets, std::int64_t{settings.queue_pairs} * network_.fabric->planes);
  connection.first_queue_pair = static_cast<std::uint32_t>(schedule_.senders.size());
  connection.queue_pairs = static_cast<std::uint16_t>(count);
  for (std::int64_t index = 0; index < count; ++index) {
    const auto [out, in] = paths_[((identity >> 32U) + index) % paths_.size()];
    const std::uint64_t hash = hash_pair(identity, index);
    Sender sender{end_toward(network_.nodes[target.host].ports[in], out, hash)};
    Receiver receiver{end_toward(network_.nodes[source.host].ports[out], in, hash >> 32U)};
    sender.packets = receiver.packets = sender.message_end =
        static_cast<std::uint32_t>((packets + index) / count);
    sender.lane = receiver.lane = static_cast<std::uint8_t>(
        (lane ? *lane : schedule_.senders.size()) % settings.virtual_lanes);
    sender.last_payload = static_cast<std::uint16_t>(
        index + 1 < count ? settings.mtu.count
                          : connection.size.count - (packets - 1) * settings.mtu.count);
    schedule_.senders.push_back(sender);
    schedule_.receivers.push_back(receiver);
  }
}

}  // namespace weft::sim::packet
