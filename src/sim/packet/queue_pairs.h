#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/packet/schedule.h"

namespace weft::sim::packet {

// Gives connections their queue pairs: the share of each message, the ports, the lane and the
// labels that switches route on.
class QueuePairs {
 public:
  QueuePairs(const Network& network, const Routes& routes, Schedule& schedule)
      : network_(network), routes_(routes), schedule_(schedule) {}

  // For the schedule's last connection, which leaves by the NIC of its `via`. `identity` stands
  // for the UDP port and queue pair numbers that a real connection would be hashed on.
  void open(GpuId to, std::optional<std::uint8_t> lane, std::uint64_t identity);

 private:
  void find_paths(const Nic& from, const Nic& to);
  [[nodiscard]] QueuePairEnd end_toward(const Port& far, std::uint16_t port,
                                        std::uint64_t hash) const;

  const Network& network_;
  const Routes& routes_;
  Schedule& schedule_;
  std::vector<std::pair<std::uint16_t, std::uint16_t>> paths_;  // The ports at each end.
};

}  // namespace weft::sim::packet
