#include "sim/packet/host.h"

#include <algorithm>

namespace weft::sim::packet {

Host::Host(const Network& network, NodeId node, const Program& program, Schedule& schedule,
           Random random, Mailbox& mailbox, std::vector<Activation>& activations)
    : transport_(network, node, schedule, random, mailbox),
      network_(&network),
      node_(&network.nodes[node]),
      program_(&program),
      schedule_(&schedule),
      activations_(&activations),
      nvlinks_(node_->gpus) {}

void Host::start_task_at(std::uint32_t task, Time time) {
  transport_.timers().set(time, Alarm::start_time, task);
}

void Host::activate(std::optional<TriggerId> trigger, Time now) {
  if (trigger) activations_->push_back({now, *trigger});
}

Time Host::nvlink_time(Bytes size) {
  if (size != timed_size_) {
    timed_size_ = size;
    timed_ = std::min(never, serialization_time(size, node_->scale_up_rate).count());
  }
  return timed_;
}

// A connection books its sender's NVLink for one message at a time, so connections take turns.
void Host::book_nvlink(std::uint32_t index, Time now) {
  const Connection& connection = schedule_->connections[index];
  Time& until = nvlinks_[connection.from - node_->first_gpu].sends_until;
  const Time start = std::max(until, now);
  until = std::min(never, start + nvlink_time(connection.size));
  if (start == now)
    cross_nvlink(index, now);
  else
    transport_.timers().set(start, Alarm::nvlink_turn, index);
}

// The receiver's side is booked only when the message starts, so that bookings are in order.
void Host::cross_nvlink(std::uint32_t index, Time now) {
  Connection& connection = schedule_->connections[index];
  Time& until = nvlinks_[connection.via - node_->first_gpu].receives_until;
  until = std::min(never, std::max(until, now) + nvlink_time(connection.size));
  const Time arrival = until + node_->scale_up_latency.count();
  if (connection.queue_pairs == 0)
    transport_.timers().set(arrival, Alarm::delivered, index);
  else
    transport_.timers().set(arrival + network_->nic_of(connection.via).latency.count(),
                            Alarm::at_nic, index);
  if (--connection.awaiting_nvlink > 0) book_nvlink(index, now);
}

void Host::post_message(std::uint32_t index, Time now) {
  Connection& connection = schedule_->connections[index];
  if (connection.posted++ == 0) connection.started_at = now;
  if (connection.stranded) return;
  if (connection.via == connection.from && connection.queue_pairs > 0)
    transport_.timers().set(now + network_->nic_of(connection.from).latency.count(), Alarm::at_nic,
                            index);
  else if (connection.awaiting_nvlink++ == 0)
    book_nvlink(index, now);
}

void Host::post_messages(const Task& task, Time now) {
  for (std::uint32_t offset = 0; offset < task.connections; ++offset) {
    const std::uint32_t index = task.first_connection + offset;
    const Connection& connection = schedule_->connections[index];
    while (connection.posted < std::min(connection.messages, task.ahead + task.received))
      post_message(index, now);
  }
}

// One of the things that the task waited for has happened.
[[gnu::noinline]] void Host::release(std::uint32_t index, Time now) {
  Task& task = schedule_->tasks[index];
  if (--task.waiting > 0) return;
  post_messages(task, now);
  if (task.compute > 0)
    transport_.timers().set(now + task.compute, Alarm::computed, index);
  else
    finish_part(task, now);
}

// Successors start by timer, so that a long chain of them does not deepen the stack.
void Host::finish_part(Task& task, Time now) {
  if (--task.unfinished > 0) return;
  task.finished_at = now;
  for (std::uint32_t offset = 0; offset < task.successors; ++offset)
    start_task_at(schedule_->successors[task.first_successor + offset], now);
}

void Host::on_acknowledged(std::uint32_t index, Time now) {
  Connection& connection = schedule_->connections[index];
  connection.finished_at = now;
  Task& task = schedule_->tasks[connection.sender];
  activate(program_->steps[task.step].on_acknowledged, now);
  finish_part(task, now);
}

void Host::on_delivered(std::uint32_t index, Time now) {
  Connection& connection = schedule_->connections[index];
  if (connection.queue_pairs == 0) {
    nvlink_delivered_.count += connection.size.count;
    if (++connection.delivered == connection.messages) on_acknowledged(index, now);
  }
  Task& task = schedule_->tasks[connection.receiver];
  ++task.received;
  // A task with several connections has all its messages at hand from the start.
  if (task.waiting == 0 && task.connections == 1) post_messages(task, now);
  if (task.received < task.expected) return;
  activate(program_->steps[task.step].on_received, now);
  finish_part(task, now);
}

[[gnu::noinline]] void Host::on_timer(const Timers::Timer& timer) {
  const Time now = timer.time;
  switch (timer.alarm) {
    case Alarm::start_time:
      release(timer.subject, now);
      break;
    case Alarm::computed:
      finish_part(schedule_->tasks[timer.subject], now);
      break;
    case Alarm::nvlink_turn:
      cross_nvlink(timer.subject, now);
      break;
    case Alarm::at_nic:
      transport_.post_message(schedule_->connections[timer.subject], now);
      break;
    case Alarm::delivered:
      on_delivered(timer.subject, now);
      break;
    case Alarm::acknowledged:
      on_acknowledged(timer.subject, now);
      break;
    case Alarm::rate_limit:
      transport_.on_rate_limit(timer.subject, now);
      break;
    case Alarm::timeout:
      transport_.on_timeout(timer.subject, now);
      break;
  }
}

inline void Host::run_until(Time limit) {
  while (true) {
    const Time timer = transport_.timers().next_time();
    const Time departure = transport_.egress().clock().next_time();
    if (std::min(timer, departure) > limit) return;
    if (timer <= departure)
      on_timer(transport_.timers().pop());
    else
      transport_.depart(departure);
  }
}

// At one instant, timers come first, then departures, then arrivals.
[[gnu::flatten]] Time Host::run(const Arrivals& arrivals, Time end) {
  const std::span<const Packet> packets = arrivals.packets();
  for (const std::size_t index : arrivals.in_order()) {
    const Packet& packet = packets[index];
    run_until(packet.time);
    if (packet.kind == Kind::start)
      release(packet.number, packet.time);
    else
      transport_.receive(packet);
  }
  run_until(end - 1);
  return std::min(transport_.timers().next_time(), transport_.egress().clock().next_time());
}

}  // namespace weft::sim::packet
