#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/random.h"
#include "sim/network.h"
#include "sim/packet/mailbox.h"
#include "sim/packet/port_clock.h"
#include "sim/result.h"

namespace weft::sim::packet {

// The sending half of a device's ports: the wire, the neighbour's pauses and credits, and whose
// turn it is. The device keeps the queues, and says here which lanes have something waiting.
class Egress {
 public:
  Egress(const Network& network, NodeId node, Random random, Mailbox& mailbox);

  [[nodiscard]] const PortClock& clock() const { return clock_; }

  // Whether a packet could leave this instant.
  [[nodiscard]] bool is_open(std::uint32_t port, unsigned lane, Time now) const {
    return wires_[port].free_at <= now && !is_blocked(port, lane);
  }

  [[nodiscard]] bool is_blocked(std::uint32_t port, unsigned lane) const {
    return (wires_[port].blocked & (1U << lane)) != 0;
  }

  // When the port would have sent this many more bytes, were nothing to block it.
  [[nodiscard]] Time drained_at(std::uint32_t port, std::int64_t bytes, Time now) const {
    return std::max(now, wires_[port].free_at) + time_for(bytes, wires_[port].time_per_byte);
  }

  void note_waiting(std::uint32_t port, unsigned lane, Time now) {
    Wire& wire = wires_[port];
    if ((wire.waiting & (1U << lane)) != 0) return;
    wire.waiting |= 1U << lane;
    schedule(port, now);
  }

  // For the port that the clock names: lanes with something to send take turns, packet by packet.
  unsigned take_turn(std::uint32_t port) {
    if (lanes_ == 1) return 0;
    Wire& wire = wires_[port];
    const auto ready = static_cast<std::uint8_t>(wire.waiting & ~wire.blocked);
    const unsigned lane = (wire.turn + std::countr_zero(std::rotr(ready, wire.turn))) % 8U;
    wire.turn = static_cast<std::uint16_t>((lane + 1) % 8U);
    return lane;
  }

  void end_turn(std::uint32_t port, unsigned lane, bool still_waiting, Time now) {
    wires_[port].waiting &= ~(static_cast<unsigned>(!still_waiting) << lane);
    schedule(port, now);
  }

  // For a port that is free at `start`.
  void send(std::uint32_t port, Packet packet, Time start) {
    Wire& wire = wires_[port];
    wire.free_at = start + time_for(packet.size, wire.time_per_byte);
    wire.bytes += packet.size;
    if (wire.is_special && !apply_credits_and_loss(port, packet)) return;
    packet.time = start + time_for(packet.size, wire.lag_per_byte) + wire.delay;
    packet.port = wire.peer_port;
    mailbox_->post(wire.peer, packet);
  }

  // Right after the packet now on the wire, ahead of all that wait.
  void send_ahead(std::uint32_t port, const Packet& packet, Time now) {
    send(port, packet, std::max(now, wires_[port].free_at));
    if (wires_[port].waiting != 0) schedule(port, now);
  }

  // A pause, a resume or credits. It skips the neighbour's pipeline, and is never corrupted.
  void send_frame(std::uint32_t port, Kind kind, unsigned lane, std::uint32_t number, Time now);

  // Acts on such a frame from the neighbour.
  void obey(const Packet& frame);

  struct Totals {
    Bytes bytes;
    Duration last_busy;
    Duration paused;
  };
  [[nodiscard]] Totals totals(std::uint32_t port) const;
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  // One cache line. Times for each byte are in 2^-16 ps.
  struct alignas(64) Wire {
    Time free_at = 0;
    std::int64_t time_per_byte = 0;
    std::int64_t lag_per_byte = 0;  // From a packet's first bit until the neighbour may forward it.
    Time delay = 0;                 // With the neighbour's pipeline.
    std::int64_t bytes = 0;
    std::uint32_t peer = 0;
    std::uint32_t waiting = 0;  // A bit for each lane, as is the next.
    std::uint32_t blocked = 0;
    std::uint16_t peer_port = 0;
    std::uint16_t turn = 0;
    bool is_special = false;  // It has credits or loses packets.
    bool has_credits = false;
  };

  struct Lane {
    std::int64_t credits = 0;
    Time paused_at = 0;
    Time paused = 0;
  };

  // Rounds up, so that no link beats its rate.
  static Time time_for(std::int64_t bytes, std::int64_t per_byte) {
    return (bytes * per_byte + 0xFFFF) >> 16;
  }

  void schedule(std::uint32_t port, Time now) {
    const Wire& wire = wires_[port];
    clock_.set(port, (wire.waiting & ~wire.blocked) != 0 ? std::max(now, wire.free_at) : never);
  }

  // False if the packet is lost.
  bool apply_credits_and_loss(std::uint32_t port, const Packet& packet);

  std::vector<Wire> wires_;
  PortClock clock_;
  Mailbox* mailbox_;
  std::uint32_t lanes_;
  std::int32_t largest_packet_;
  std::vector<Lane> lane_states_;
  const std::vector<Port>* ports_;
  Random random_;
  Counters counters_;
};

}  // namespace weft::sim::packet
