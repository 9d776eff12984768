#pragma once

#include <cstdint>
#include <vector>

#include "base/random.h"
#include "sim/packet/arrivals.h"
#include "sim/packet/egress.h"
#include "sim/packet/packet_queue.h"
#include "sim/routes.h"

namespace weft::sim::packet {

// An output-queued switch with a shared buffer. Packets are charged to the port and lane that they
// came by, from the end of the pipeline until they enter the port's transmit FIFO.
class Switch {
 public:
  Switch(const Network& network, const Routes& routes, NodeId node, Random random,
         Mailbox& mailbox);

  // Runs one window. Returns when the switch next has something to do unprompted.
  Time run(Arrivals& arrivals, Time end);

  [[nodiscard]] const Egress& egress() const { return egress_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }
  [[nodiscard]] Bytes queue_peak(std::uint32_t port) const;
  [[nodiscard]] std::int64_t data_packets_held() const;

 private:
  struct Ingress {
    std::int64_t held = 0;
    std::int64_t in_headroom = 0;
    std::int64_t limit = 0;     // The headroom, or the credits in bytes.
    std::int32_t owed = 0;      // Blocks that are free, and not yet advertised.
    std::int32_t repay_at = 0;  // Blocks.
    bool paused = false;
  };

  void depart(Time now);
  void depart_until(Time limit);
  template <typename Route>
  void take_all(const Arrivals& arrivals, Route route);
  void take_other(const Packet& packet, std::uint32_t port);
  void forward(const Packet& packet, std::uint32_t port, unsigned lane);
  void route_ahead(std::span<const Packet> packets, std::span<std::uint32_t> exits) const;
  std::uint32_t route_now(const Packet& packet);
  std::uint32_t least_loaded(std::span<const std::uint16_t> ports, const Packet& packet);
  bool admit(const Packet& packet, std::size_t queue);
  bool admit_with_pfc(const Packet& packet);
  void release(const Packet& packet, Time now);
  void repay_credits(const Packet& packet, Time now);
  [[nodiscard]] std::int64_t pause_level() const;
  bool should_mark(std::int64_t queued);

  Ingress& ingress_of(const Packet& packet) { return ingress_[packet.port * lanes_ + packet.lane]; }

  Egress egress_;
  std::vector<PacketQueue> queues_;
  std::vector<Ingress> ingress_;
  const Forwarding* forwarding_;
  const mechanism::Settings* settings_;
  mechanism::FlowControl flow_control_;
  mechanism::Routing routing_;
  std::uint32_t lanes_;
  std::int64_t shared_free_;
  std::int64_t marks_above_;
  std::uint64_t salt_;
  Random random_;
  Counters counters_;
};

}  // namespace weft::sim::packet
