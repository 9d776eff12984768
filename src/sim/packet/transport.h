#pragma once

#include <cstdint>
#include <vector>

#include "sim/packet/dcqcn.h"
#include "sim/packet/early_packets.h"
#include "sim/packet/egress.h"
#include "sim/packet/packet_queue.h"
#include "sim/packet/schedule.h"
#include "sim/packet/timers.h"

namespace weft::sim::packet {

// A host's NICs: reliable connections, as InfiniBand and RoCE both have them. Queue pairs on a port
// take turns packet by packet. Acknowledgements are cumulative and leave ahead of data. A gap draws
// one NAK, and the sender goes back to it; silence does the same after a timeout.
//
// It reports to its host through the timers: `delivered` and `acknowledged`.
class Transport {
 public:
  Transport(const Network& network, NodeId node, Schedule& schedule, Random random,
            Mailbox& mailbox);

  Timers& timers() { return timers_; }
  [[nodiscard]] const Egress& egress() const { return egress_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

  void post_message(const Connection& connection, Time now);
  void receive(const Packet& packet);

  // Gives the turn to the port that the clock names.
  void depart(Time now);

  void on_rate_limit(std::uint32_t queue_pair, Time now);
  void on_timeout(std::uint32_t queue_pair, Time now);

 private:
  struct Line {
    std::uint32_t head = none;
    std::uint32_t tail = none;
  };

  void join_line(std::uint32_t queue_pair);
  void offer(std::uint32_t queue_pair, Time now);
  void try_to_send(std::uint32_t queue_pair, Time now);
  void on_acknowledgement(const Packet& packet);
  void on_cnp(const Packet& packet);

  void on_data(const Packet& packet);
  bool accept_early(Receiver& receiver, const Packet& packet);
  void advance(Receiver& receiver, const Packet& packet);
  void finish_message(const Receiver& receiver, Time now);
  void reply(Kind kind, const Packet& to);

  [[nodiscard]] std::size_t line_of(const QueuePairEnd& end) const {
    return end.port * lanes_ + end.lane;
  }

  Egress egress_;
  Timers timers_;
  std::vector<Line> lines_;                // Senders with something to send, by port and lane.
  std::vector<PacketQueue> held_replies_;  // Acknowledgements for a blocked lane.
  std::vector<Dcqcn> limiters_;
  std::vector<EarlyPackets> early_;
  std::vector<std::uint32_t> idle_early_;
  const Network* network_;
  const mechanism::Settings* settings_;
  Schedule* schedule_;
  NodeId node_;
  std::uint32_t lanes_;
  bool out_of_order_;
  Counters counters_;
};

}  // namespace weft::sim::packet
