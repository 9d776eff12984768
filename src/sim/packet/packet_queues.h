#pragma once

#include <cstdint>
#include <vector>

#include "sim/packet/packet.h"

namespace weft::sim::packet {

// A device's FIFO queues, in one pool. The slot that was freed last is used next, while it is
// still in cache.
class PacketQueues {
 public:
  explicit PacketQueues(std::size_t count) : queues_(count) {}

  [[nodiscard]] bool empty(std::size_t queue) const { return queues_[queue].bytes == 0; }
  [[nodiscard]] std::int64_t bytes(std::size_t queue) const { return queues_[queue].bytes; }
  [[nodiscard]] std::int64_t peak(std::size_t queue) const { return queues_[queue].peak; }

  void push(std::size_t index, const Packet& packet) {
    if (free_ == none) [[unlikely]]
      grow();
    const std::uint32_t slot = free_;
    free_ = next_[slot];
    packets_[slot] = packet;
    Queue& queue = queues_[index];
    (queue.bytes == 0 ? queue.head : next_[queue.tail]) = slot;
    queue.tail = slot;
    queue.bytes += packet.size;
    queue.peak = std::max(queue.peak, queue.bytes);
  }

  Packet pop(std::size_t index) {
    Queue& queue = queues_[index];
    const std::uint32_t slot = queue.head;
    queue.head = next_[slot];
    next_[slot] = free_;
    free_ = slot;
    queue.bytes -= packets_[slot].size;
    return packets_[slot];
  }

  [[nodiscard]] std::int64_t count_data_packets() const {
    std::int64_t count = 0;
    for (const Queue& queue : queues_) {
      std::uint32_t slot = queue.head;
      for (std::int64_t left = queue.bytes; left > 0; slot = next_[slot]) {
        left -= packets_[slot].size;
        if (packets_[slot].kind == Kind::data) ++count;
      }
    }
    return count;
  }

 private:
  struct Queue {
    std::uint32_t head = 0;
    std::uint32_t tail = 0;
    std::int64_t bytes = 0;
    std::int64_t peak = 0;
  };

  void grow() {
    free_ = static_cast<std::uint32_t>(packets_.size());
    packets_.emplace_back();
    next_.push_back(none);
  }

  std::vector<Queue> queues_;
  std::vector<Packet> packets_;
  std::vector<std::uint32_t> next_;
  std::uint32_t free_ = none;
};

}  // namespace weft::sim::packet
