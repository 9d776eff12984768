#pragma once

#include <cstdint>
#include <vector>

#include "sim/packet/arrivals.h"
#include "sim/packet/transport.h"
#include "sim/packet/triggers.h"

namespace weft::sim::packet {

// The GPUs on one NVLink: it runs their tasks, moves their messages over NVLink and hands the rest
// to the NICs. NVLink is a crossbar on which each GPU sends one message at a time and receives one
// at a time.
class Host {
 public:
  Host(const Network& network, NodeId node, const Program& program, Schedule& schedule,
       Random random, Mailbox& mailbox, std::vector<Activation>& activations);

  void start_task_at(std::uint32_t task, Time time);

  // Runs one window. Returns when the host next has something to do unprompted.
  Time run(const Arrivals& arrivals, Time end);

  [[nodiscard]] const Transport& transport() const { return transport_; }
  [[nodiscard]] Bytes nvlink_bytes_delivered() const { return nvlink_delivered_; }

 private:
  struct NvLink {
    Time sends_until = 0;
    Time receives_until = 0;
  };

  void run_until(Time limit);
  void on_timer(const Timers::Timer& timer);

  // `index` is a task's for the first, and a connection's for the rest.
  void release(std::uint32_t index, Time now);
  void post_message(std::uint32_t index, Time now);
  void book_nvlink(std::uint32_t index, Time now);
  void cross_nvlink(std::uint32_t index, Time now);
  void on_delivered(std::uint32_t index, Time now);
  void on_acknowledged(std::uint32_t index, Time now);

  void post_messages(const Task& task, Time now);
  void finish_part(Task& task, Time now);
  void activate(std::optional<TriggerId> trigger, Time now);
  Time nvlink_time(Bytes size);

  Transport transport_;
  const Network* network_;
  const Node* node_;
  const Program* program_;
  Schedule* schedule_;
  std::vector<Activation>* activations_;
  std::vector<NvLink> nvlinks_;
  Bytes nvlink_delivered_;
  Bytes timed_size_;  // The last size that `nvlink_time` was asked, and its answer.
  Time timed_ = 0;
};

}  // namespace weft::sim::packet
