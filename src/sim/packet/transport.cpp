#include "sim/packet/transport.h"

#include <algorithm>
#include <utility>

namespace weft::sim::packet {
namespace {

void seek(Sender& sender, std::uint32_t number) {
  sender.next = number;
  sender.message_end = (number / sender.packets + 1) * sender.packets;
}

}  // namespace

Transport::Transport(const Network& network, NodeId node, Schedule& schedule, Random random,
                     Mailbox& mailbox)
    : egress_(network, node, random, mailbox),
      lines_(network.nodes[node].ports.size() * network.settings.virtual_lanes),
      held_replies_(lines_.size()),
      network_(&network),
      settings_(&network.settings),
      schedule_(&schedule),
      node_(node),
      lanes_(settings_->virtual_lanes),
      out_of_order_(settings_->accepts_out_of_order()) {}

inline void Transport::join_line(std::uint32_t queue_pair) {
  Sender& sender = schedule_->senders[queue_pair];
  Line& line = lines_[line_of(sender)];
  sender.in_line = true;
  sender.behind = none;
  (line.head == none ? line.head : schedule_->senders[line.tail].behind) = queue_pair;
  line.tail = queue_pair;
}

[[gnu::noinline]] void Transport::offer(std::uint32_t queue_pair, Time now) {
  const Sender& sender = schedule_->senders[queue_pair];
  if (sender.in_line) return;
  join_line(queue_pair);
  egress_.note_waiting(sender.port, sender.lane, now);
}

void Transport::post_message(const Connection& connection, Time now) {
  for (std::uint32_t index = 0; index < connection.queue_pairs; ++index) {
    Sender& sender = schedule_->senders[connection.first_queue_pair + index];
    sender.posted += sender.packets;
    offer(connection.first_queue_pair + index, now);
  }
}

// For a sender that has just left the head of its line.
inline void Transport::try_to_send(std::uint32_t queue_pair, Time now) {
  Sender& sender = schedule_->senders[queue_pair];
  if (sender.next == sender.posted || sender.failed) [[unlikely]] {
    sender.in_line = false;
    return;
  }
  const bool ends_message = sender.next + 1 == sender.message_end;
  const auto size = static_cast<std::uint16_t>(
      (ends_message ? sender.last_payload : settings_->mtu.count) + settings_->header.count);
  if (sender.limiter != none) {
    Dcqcn& limiter = limiters_[sender.limiter];
    if (const Time ready = limiter.ready_at(now); ready > now) {
      timers_.set(ready, Alarm::rate_limit, queue_pair);
      return;
    }
    limiter.on_sent(size, now);
  }
  egress_.send(sender, {size, Kind::data, sender.lane}, queue_pair, sender.next, now);
  ++counters_.sent;
  counters_.retransmitted += sender.next < sender.highest ? 1 : 0;
  sender.highest = std::max(sender.highest, ++sender.next);
  sender.message_end += ends_message ? sender.packets : 0;
  sender.last_heard = now;
  if (sender.next < sender.posted) {
    join_line(queue_pair);
    return;
  }
  sender.in_line = false;
  if (!std::exchange(sender.timer_set, true))
    timers_.set(now + settings_->timeout.count(), Alarm::timeout, queue_pair);
}

void Transport::depart(Time now) {
  const std::uint32_t port = egress_.clock().next_port();
  const unsigned lane = egress_.take_turn(port);
  const std::size_t index = port * lanes_ + lane;
  Line& line = lines_[index];
  PacketQueue& replies = held_replies_[index];
  bool waiting = true;
  do {
    if (!replies.empty()) [[unlikely]]
      egress_.send(port, replies.pop(), now);
    else
      try_to_send(std::exchange(line.head, schedule_->senders[line.head].behind), now);
    waiting = line.head != none || !replies.empty();
  } while (waiting && egress_.has_room(port, now) && !egress_.is_blocked(port, lane));
  egress_.end_turn(port, lane, waiting, now);
}

void Transport::on_rate_limit(std::uint32_t queue_pair, Time now) {
  schedule_->senders[queue_pair].in_line = false;
  offer(queue_pair, now);
}

// The timer is set when a sender runs out of packets, and is only looked at when it goes off.
void Transport::on_timeout(std::uint32_t queue_pair, Time now) {
  Sender& sender = schedule_->senders[queue_pair];
  sender.timer_set = false;
  if (sender.acknowledged == sender.posted || sender.next < sender.posted) return;
  if (const Time due = sender.last_heard + settings_->timeout.count(); due > now) {
    sender.timer_set = true;
    timers_.set(due, Alarm::timeout, queue_pair);
    return;
  }
  ++counters_.timeouts;
  sender.failed = std::cmp_equal(sender.retries++, settings_->retries);
  seek(sender, sender.acknowledged);
  offer(queue_pair, now);
}

inline void Transport::on_acknowledgement(const Packet& packet) {
  Sender& sender = schedule_->senders[packet.queue_pair];
  if (sender.failed) return;
  if (packet.number > sender.acknowledged) {
    sender.acknowledged = packet.number;
    sender.retries = 0;
    sender.last_heard = packet.time;
    if (sender.next < packet.number) seek(sender, packet.number);
    if (sender.acknowledged == sender.posted) {
      Connection& connection = schedule_->connections[sender.connection];
      if (sender.posted == sender.packets * connection.messages &&
          ++connection.queue_pairs_done == connection.queue_pairs)
        timers_.set(packet.time, Alarm::acknowledged, sender.connection);
    }
  }
  if (packet.kind == Kind::nak && packet.number == sender.acknowledged) {
    seek(sender, packet.number);
    offer(packet.queue_pair, packet.time);
  }
}

[[gnu::noinline]] void Transport::on_cnp(const Packet& packet) {
  Sender& sender = schedule_->senders[packet.queue_pair];
  if (sender.limiter == none) {
    sender.limiter = static_cast<std::uint32_t>(limiters_.size());
    limiters_.emplace_back(settings_->dcqcn, network_->nodes[node_].ports[sender.port].speed,
                           packet.time);
  }
  limiters_[sender.limiter].on_cnp(packet.time);
}

inline void Transport::reply(Kind kind, const Packet& to) {
  Receiver& receiver = schedule_->receivers[to.queue_pair];
  const bool urgent = kind == Kind::cnp || settings_->ack_priority;
  const auto size = static_cast<std::uint16_t>(settings_->ack_size.count);
  if (kind != Kind::cnp) receiver.acknowledged = receiver.expected;
  if (urgent || (!egress_.is_blocked(receiver.port, receiver.lane) &&
                 held_replies_[line_of(receiver)].empty())) [[likely]] {
    egress_.send(receiver, {size, kind, urgent ? urgent_lane : receiver.lane}, to.queue_pair,
                 receiver.expected, to.time);
    egress_.note_overtaken(receiver.port, to.time);
    return;
  }
  held_replies_[line_of(receiver)].push({.queue_pair = to.queue_pair,
                                         .number = receiver.expected,
                                         .label = receiver.label,
                                         .to = receiver.to,
                                         .size = size,
                                         .kind = kind,
                                         .lane = receiver.lane});
  egress_.note_waiting(receiver.port, receiver.lane, to.time);
}

// A message has arrived once every queue pair has its share.
[[gnu::noinline]] void Transport::finish_message(const Receiver& receiver, Time now) {
  Connection& connection = schedule_->connections[receiver.connection];
  const std::span shares(&schedule_->receivers[connection.first_queue_pair],
                         connection.queue_pairs);
  if (std::ranges::min(shares, {}, &Receiver::messages).messages == connection.delivered) return;
  ++connection.delivered;
  const Nic& nic = network_->nic_of(schedule_->tasks[connection.receiver].gpu);
  timers_.set(now + nic.latency.count(), Alarm::delivered, receiver.connection);
}

// For the packet that was expected.
inline void Transport::advance(Receiver& receiver, const Packet& packet) {
  ++receiver.expected;
  receiver.nak_sent = false;
  if (receiver.early != none) {
    EarlyPackets& early = early_[receiver.early];
    receiver.expected = early.take_from(receiver.expected);
    if (early.empty()) idle_early_.push_back(std::exchange(receiver.early, none));
  }
  bool acknowledge =
      std::cmp_greater_equal(receiver.expected - receiver.acknowledged, settings_->ack_every);
  while (receiver.expected >= (receiver.messages + 1ULL) * receiver.packets) {
    ++receiver.messages;
    finish_message(receiver, packet.time);
    acknowledge = true;
  }
  if (acknowledge) reply(Kind::ack, packet);
}

[[gnu::noinline]] bool Transport::accept_early(Receiver& receiver, const Packet& packet) {
  if (!out_of_order_) {
    if (!std::exchange(receiver.nak_sent, true)) reply(Kind::nak, packet);
    return false;
  }
  if (receiver.early == none) {
    if (idle_early_.empty()) {
      idle_early_.push_back(static_cast<std::uint32_t>(early_.size()));
      early_.emplace_back();
    }
    receiver.early = idle_early_.back();
    idle_early_.pop_back();
  }
  return early_[receiver.early].add(packet.number, receiver.expected);
}

inline void Transport::on_data(const Packet& packet) {
  Receiver& receiver = schedule_->receivers[packet.queue_pair];
  if (packet.marked && packet.time >= receiver.next_cnp) {
    receiver.next_cnp = packet.time + settings_->dcqcn.cnp_interval.count();
    ++counters_.cnps;
    reply(Kind::cnp, packet);
  }
  bool accepted = packet.number == receiver.expected;
  if (accepted)
    advance(receiver, packet);
  else if (packet.number > receiver.expected)
    accepted = accept_early(receiver, packet);
  else
    reply(Kind::ack, packet);  // The first one may have been lost.
  ++(accepted ? counters_.delivered : counters_.discarded);
  if (accepted) counters_.bytes_delivered += packet.size - settings_->header.count;
}

void Transport::receive(const Packet& packet) {
  if (packet.kind == Kind::data)
    on_data(packet);
  else if (packet.kind == Kind::cnp)
    on_cnp(packet);
  else if (packet.is_link_frame())
    egress_.obey(packet);
  else
    on_acknowledgement(packet);
}

}  // namespace weft::sim::packet
