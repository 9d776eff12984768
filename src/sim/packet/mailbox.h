#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/packet/packet.h"

namespace weft::sim::packet {

// What one thread has sent to each device, by window of arrival.
//
// The next few windows are a ring of slots, each with a batch for every device and a bit for every
// device that has work. Anything further off waits in `later_` and joins the ring as soon as its
// window does, so packets on one link always lie in the order in which they were sent.
class Mailbox {
 public:
  static constexpr Time longest_window = Time{1} << 21;

  // `horizon` is how far ahead most packets are sent.
  Mailbox(std::size_t nodes, Time window, Time horizon);

  // For a packet that arrives after the current window.
  void post(std::uint32_t node, const Packet& packet) {
    const auto ahead = static_cast<std::uint64_t>(packet.time - start_);
    if (ahead >= span_) [[unlikely]] {
      later_[packet.time / window_].push_back({node, packet});
      return;
    }
    const std::size_t slot = slot_at(ahead);
    batches_[slot * nodes_ + node].push_back(packet);
    mark(slot, node);
  }

  // Has a device run in the window of `time`, even if nothing arrives.
  void wake(std::uint32_t node, Time time);

  // The devices with work in the current window, 64 to a word.
  [[nodiscard]] std::span<const std::uint64_t> active() const {
    return {active_.data() + slot_at(0) * words_, words_};
  }

  // The device's owner empties it.
  std::vector<Packet>& batch(std::uint32_t node) { return batches_[slot_at(0) * nodes_ + node]; }

  [[nodiscard]] std::optional<std::int64_t> next_window() const;
  void advance_to(std::int64_t window);

 private:
  struct Letter {
    std::uint32_t node;
    std::optional<Packet> packet;
  };

  // Exact division by the window, for up to 64 windows of up to 2^21 ps.
  [[nodiscard]] std::size_t slot_at(std::uint64_t ahead) const {
    return (current_ + ((ahead * reciprocal_) >> 48U)) & (slots_ - 1);
  }

  void mark(std::size_t slot, std::uint32_t node) {
    active_[slot * words_ + node / 64] |= std::uint64_t{1} << (node % 64);
  }

  std::size_t nodes_;
  std::size_t words_;
  Time window_;
  std::size_t slots_;
  std::uint64_t span_;
  std::uint64_t reciprocal_;
  std::int64_t current_ = -1;
  Time start_;
  std::vector<std::vector<Packet>> batches_;
  std::vector<std::uint64_t> active_;
  std::map<std::int64_t, std::vector<Letter>> later_;
};

}  // namespace weft::sim::packet
