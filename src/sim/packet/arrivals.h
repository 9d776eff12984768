#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "sim/packet/packet.h"

namespace weft::sim::packet {

// One device's packets for one window, in the order in which it must take them: by time, then by
// input port, then as they were sent. No thread schedule can change that order.
class Arrivals {
 public:
  explicit Arrivals(Time window) : window_(window) {}

  // The packets must stay where they are while this is read.
  void order(std::span<const Packet> packets, Time window_start);

  [[nodiscard]] std::span<const Packet> packets() const { return packets_; }

  // Positions in `packets()`.
  [[nodiscard]] auto in_order() const {
    return std::span(keys_.data(), packets_.size()) |
           std::views::transform([](std::uint64_t key) { return key & index_mask; });
  }

  // A number for each packet, for the device's own use.
  std::span<std::uint32_t> notes() { return {notes_.data(), packets_.size()}; }

 private:
  static constexpr unsigned index_bits = 30;
  static constexpr std::uint64_t index_mask = (std::uint64_t{1} << index_bits) - 1;

  void spread_by_time();

  Time window_;
  std::span<const Packet> packets_;
  std::vector<std::uint64_t> keys_;  // Time within the window, port and index.
  std::vector<std::uint64_t> unsorted_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> notes_;
};

}  // namespace weft::sim::packet
