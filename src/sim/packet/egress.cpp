#include "sim/packet/egress.h"

namespace weft::sim::packet {
namespace {

constexpr std::int64_t pause_frame_size = 84;  // The least Ethernet frame, with preamble and gap.
constexpr std::int64_t credit_frame_size = 8;

std::int64_t time_per_byte(Rate rate) { return serialization_time(Bytes{1 << 16}, rate).count(); }

// A cut-through switch forwards at the first bit, unless a faster port would then run out of bits:
// then it lags by this much.
std::int64_t lag_per_byte(const Network& network, const Port& port) {
  const Node& peer = network.nodes[port.peer];
  if (!peer.cut_through) return 0;
  const Rate fastest = std::ranges::max_element(peer.ports, {}, &Port::rate)->rate;
  return time_per_byte(port.rate) - time_per_byte(fastest);
}

}  // namespace

Egress::Egress(const Network& network, NodeId node, Random random, Mailbox& mailbox)
    : clock_(network.nodes[node].ports.size()),
      mailbox_(&mailbox),
      lanes_(network.settings.virtual_lanes),
      largest_packet_(static_cast<std::int32_t>(network.settings.largest_packet().count)),
      ports_(&network.nodes[node].ports),
      random_(random) {
  wires_.reserve(ports_->size());
  for (const Port& port : *ports_) {
    const Node& peer = network.nodes[port.peer];
    const Bytes credits = peer.ports[port.peer_port].buffer.credits;
    const std::int64_t lag = lags_per_byte_.emplace_back(lag_per_byte(network, port));
    wires_.push_back(
        {.time_per_byte = time_per_byte(port.rate),
         .is_stored = peer.cut_through ? 0 : ~Time{0},
         .delay = (port.delay + peer.latency).count(),
         .fifo_time = lanes_ == 1 ? time_for(largest_packet_, time_per_byte(port.rate)) : 0,
         .peer = port.peer,
         .peer_port = port.peer_port,
         .is_special = credits > Bytes{0} || port.loss > 0 || lag > 0,
         .has_credits = credits > Bytes{0}});
    lane_states_.insert(lane_states_.end(), lanes_, {.credits = credits.count / 64});
  }
}

bool Egress::apply_credits_and_loss(std::uint32_t port, Outline outline) {
  const auto [size, kind, lane] = outline;
  if (const double loss = (*ports_)[port].loss; loss > 0 && random_.chance(loss)) {
    ++counters_.corrupted;
    if (kind == Kind::data) ++counters_.dropped;
    return false;
  }
  Wire& wire = wires_[port];
  if (!wire.has_credits || lane == urgent_lane) return true;
  std::int64_t& credits = lane_states_[port * lanes_ + lane].credits;
  credits -= blocks_of(size);
  ensure(credits >= 0, "no packet is sent without credit");
  if (credits < blocks_of(largest_packet_)) wire.blocked |= bit_of(lane);
  return true;
}

[[gnu::noinline]] void Egress::send_frame(std::uint32_t port, Kind kind, unsigned lane,
                                          std::uint32_t number, Time now) {
  Wire& wire = wires_[port];
  const Time length =
      time_for(kind == Kind::credit ? credit_frame_size : pause_frame_size, wire.time_per_byte);
  // It waits for one packet at most, however many urgent ones are lined up.
  const Time start =
      std::clamp(wire.free_at, now, now + time_for(largest_packet_, wire.time_per_byte));
  wire.free_at = std::max(now, wire.free_at) + length;
  mailbox_->post(wire.peer, {.time = start + length + (*ports_)[port].delay.count(),
                             .number = number,
                             .port = wire.peer_port,
                             .kind = kind,
                             .lane = static_cast<std::uint8_t>(lane)});
  note_overtaken(port, now);
}

void Egress::obey(const Packet& frame) {
  Wire& wire = wires_[frame.port];
  Lane& lane = lane_states_[frame.port * lanes_ + frame.lane];
  const std::uint32_t before = wire.blocked;
  const std::uint16_t bit = bit_of(frame.lane);
  if (frame.kind == Kind::pause) {
    wire.blocked |= bit;
    lane.paused_at = frame.time;
  } else if (frame.kind == Kind::resume) {
    wire.blocked &= static_cast<std::uint16_t>(~bit);
    lane.paused += frame.time - lane.paused_at;
  } else {
    lane.credits += frame.number;
    if (lane.credits >= blocks_of(largest_packet_))
      wire.blocked &= static_cast<std::uint16_t>(~bit);
  }
  if (wire.blocked != before) schedule(frame.port, frame.time);
}

Egress::Totals Egress::totals(std::uint32_t port) const {
  Time paused = 0;
  for (std::uint32_t lane = 0; lane < lanes_; ++lane)
    paused += lane_states_[port * lanes_ + lane].paused;
  return {Bytes{wires_[port].bytes}, Duration{wires_[port].free_at}, Duration{paused}};
}

}  // namespace weft::sim::packet
