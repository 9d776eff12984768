#include "sim/packet/switch.h"

#include <algorithm>
#include <limits>

namespace weft::sim::packet {
namespace {

using mechanism::FlowControl;
using mechanism::Routing;

// Credits go back in batches of a sixteenth of the buffer, and always soon enough that the sender
// can afford one more packet.
std::int32_t repay_threshold(Bytes credits, Bytes largest_packet) {
  const std::int64_t blocks = credits.count / 64;
  const std::int64_t spare = blocks - blocks_of(static_cast<std::int32_t>(largest_packet.count));
  return static_cast<std::int32_t>(std::min(blocks / 16, spare + 1));
}

}  // namespace

Switch::Switch(const Network& network, const Routes& routes, NodeId node, Random random,
               Mailbox& mailbox)
    : egress_(network, node, Random(random.next()), mailbox),
      queues_(network.nodes[node].ports.size() * network.settings.virtual_lanes),
      forwarding_(&routes.forwarding(node)),
      settings_(&network.settings),
      flow_control_(settings_->flow_control),
      routing_(settings_->routing),
      lanes_(settings_->virtual_lanes),
      shared_free_(network.nodes[node].shared_buffer.count),
      marks_above_(settings_->congestion_control == mechanism::CongestionControl::none
                       ? std::numeric_limits<std::int64_t>::max()
                       : settings_->ecn.min.count),
      salt_(random.next()),
      random_(random) {
  for (const Port& port : network.nodes[node].ports)
    ingress_.insert(
        ingress_.end(), lanes_,
        {.limit = std::max(port.buffer.headroom, port.buffer.credits).count,
         .repay_at = repay_threshold(port.buffer.credits, settings_->largest_packet())});
}

inline std::int64_t Switch::pause_level() const {
  const mechanism::Pfc& pfc = settings_->pfc;
  if (pfc.xoff) return pfc.xoff->count;
  return static_cast<std::int64_t>(pfc.alpha * static_cast<double>(shared_free_));
}

inline void Switch::repay_credits(const Packet& packet, Time now) {
  Ingress& ingress = ingress_of(packet);
  ingress.owed += blocks_of(packet.size);
  if (ingress.owed < ingress.repay_at) return;
  egress_.send_frame(packet.port, Kind::credit, packet.lane, ingress.owed, now);
  ingress.owed = 0;
}

inline void Switch::release(const Packet& packet, Time now) {
  Ingress& ingress = ingress_of(packet);
  ingress.held -= packet.size;
  shared_free_ += packet.size;
  if (flow_control_ == FlowControl::credits) repay_credits(packet, now);
  if (!ingress.paused) return;

  // Headroom is freed first, and all of it before the neighbour may send again.
  const std::int64_t from_headroom = std::min<std::int64_t>(packet.size, ingress.in_headroom);
  ingress.in_headroom -= from_headroom;
  shared_free_ -= from_headroom;
  const std::optional<Bytes>& xon = settings_->pfc.xon;
  const std::int64_t level =
      xon ? xon->count : pause_level() - 2 * settings_->largest_packet().count;
  if (ingress.in_headroom > 0 || ingress.held > std::max<std::int64_t>(0, level)) return;
  ingress.paused = false;
  egress_.send_frame(packet.port, Kind::resume, packet.lane, 0, now);
}

bool Switch::should_mark(std::int64_t queued) {
  const mechanism::Ecn& ecn = settings_->ecn;
  if (queued > ecn.max.count) return true;
  return random_.chance(ecn.probability * static_cast<double>(queued - ecn.min.count) /
                        static_cast<double>((ecn.max - ecn.min).count));
}

inline void Switch::depart_until(Time limit) {
  for (Time now = egress_.clock().next_time(); now <= limit; now = egress_.clock().next_time()) {
    const std::uint32_t port = egress_.clock().next_port();
    const unsigned lane = egress_.take_turn(port);
    const std::size_t queue = port * lanes_ + lane;
    Packet packet = queues_.pop(queue);
    const std::int64_t queued = queues_.bytes(queue);
    if (queued > marks_above_ && packet.kind == Kind::data && !packet.marked &&
        should_mark(queued)) {
      packet.marked = true;
      ++counters_.marks;
    }
    egress_.send(port, packet, now);
    egress_.end_turn(port, lane, queued > 0, now);
    release(packet, now);
  }
}

// Of the ports that would send the packet soonest, the first from a random place.
std::uint32_t Switch::least_loaded(std::span<const std::uint16_t> ports, const Packet& packet) {
  const Time now = packet.time;
  const unsigned lane = packet.lane % lanes_;
  const auto count = static_cast<std::uint32_t>(ports.size());
  std::uint32_t best = 0;
  Time soonest = std::numeric_limits<Time>::max();
  std::uint32_t at = random_.below(count);
  for (std::uint32_t tried = 0; tried < count && soonest > now; ++tried) {
    const std::uint32_t port = ports[at];
    // A blocked lane counts as one packet longer, so that it never looks idle.
    const std::int64_t ahead =
        queues_.bytes(port * lanes_ + lane) + (egress_.is_blocked(port, lane) ? packet.size : 0);
    const Time time = egress_.drained_at(port, ahead, now);
    best = time < soonest ? port : best;
    soonest = std::min(time, soonest);
    at = at + 1 == count ? 0 : at + 1;
  }
  return best;
}

inline std::uint32_t Switch::route(const Packet& packet) {
  const std::span<const std::uint16_t> ports = forwarding_->toward(packet.to.edge);
  if (ports.empty()) return packet.to.port;
  const auto count = static_cast<std::uint32_t>(ports.size());
  switch (routing_) {
    case Routing::ecmp:
      return ports[((scramble(packet.label ^ salt_) >> 32U) * count) >> 32U];
    case Routing::by_destination:
      return ports[packet.label / forwarding_->stride % count];
    case Routing::spray:
      return ports[random_.below(count)];
    default:
      return count == 1 ? ports[0] : least_loaded(ports, packet);
  }
}

inline bool Switch::admit_with_pfc(const Packet& packet) {
  Ingress& ingress = ingress_of(packet);
  if (!ingress.paused && packet.size <= shared_free_ && ingress.held + packet.size <= pause_level())
      [[likely]] {
    ingress.held += packet.size;
    shared_free_ -= packet.size;
    return true;
  }
  const bool fits = ingress.in_headroom + packet.size <= ingress.limit;
  if (fits) {
    ingress.held += packet.size;
    ingress.in_headroom += packet.size;
  } else {
    ++counters_.dropped_for_headroom;
  }
  // Only a departure resumes, so a port that holds nothing is not paused.
  if (!ingress.paused && ingress.held > 0) {
    ingress.paused = true;
    ++counters_.pauses;
    egress_.send_frame(packet.port, Kind::pause, packet.lane, 0, packet.time);
  }
  return fits;
}

inline bool Switch::admit(const Packet& packet, std::size_t queue) {
  if (flow_control_ == FlowControl::pfc) return admit_with_pfc(packet);
  // Without flow control, a queue may grow as long as the buffer that is still free.
  if (flow_control_ == FlowControl::none && queues_.bytes(queue) + packet.size > shared_free_) {
    ++counters_.dropped_for_buffer;
    return false;
  }
  Ingress& ingress = ingress_of(packet);
  ingress.held += packet.size;
  shared_free_ -= packet.size;
  ensure(flow_control_ == FlowControl::none || ingress.held <= ingress.limit,
         "credits keep a buffer from overflowing");
  return true;
}

inline void Switch::forward(const Packet& packet) {
  const Time now = packet.time;
  const std::uint32_t port = route(packet);
  if (packet.lane == urgent_lane) {
    egress_.send_ahead(port, packet, now);
  } else if (egress_.is_open(port, packet.lane, now)) {
    egress_.send(port, packet, now);
    if (flow_control_ == FlowControl::credits) repay_credits(packet, now);
  } else if (const std::size_t queue = port * lanes_ + packet.lane; admit(packet, queue)) {
    queues_.push(queue, packet);
    egress_.note_waiting(port, packet.lane, now);
  } else if (packet.kind == Kind::data) {
    ++counters_.dropped;
  }
}

// At one instant, departures come before arrivals.
Time Switch::run(const Arrivals& arrivals, Time end) {
  for (std::size_t rank = 0;; ++rank) {
    const bool last = rank == arrivals.size();
    depart_until(last ? end - 1 : arrivals[rank].time);
    if (last) return egress_.clock().next_time();
    if (const Packet& packet = arrivals[rank]; packet.is_link_frame())
      egress_.obey(packet);
    else
      forward(packet);
  }
}

Bytes Switch::queue_peak(std::uint32_t port) const {
  std::int64_t peak = 0;
  for (std::uint32_t lane = 0; lane < lanes_; ++lane)
    peak = std::max(peak, queues_.peak(port * lanes_ + lane));
  return {peak};
}

}  // namespace weft::sim::packet
