#include "sim/packet/arrivals.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft::sim::packet {
namespace {

// Insertion, which is fastest on keys that are nearly in order, unless they turn out not to be.
void finish_sort(std::span<std::uint64_t> keys) {
  std::int64_t moves_left = 16 * std::ssize(keys);
  for (std::size_t next = 1; next < keys.size(); ++next) {
    const std::uint64_t key = keys[next];
    if (keys[next - 1] < key) continue;
    std::size_t hole = next;
    for (; hole > 0 && keys[hole - 1] > key; --hole) keys[hole] = keys[hole - 1];
    keys[hole] = key;
    moves_left -= static_cast<std::int64_t>(next - hole);
    if (moves_left < 0) {
      std::ranges::sort(keys);
      return;
    }
  }
}

}  // namespace

void Arrivals::order(std::span<const Packet> packets, Time window_start) {
  packets_ = packets;
  const std::size_t count = packets.size();
  if (keys_.size() < count) {
    keys_.resize(2 * count);
    unsorted_.resize(2 * count);
    notes_.resize(2 * count);
  }
  const std::span keys(keys_.data(), count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto offset = static_cast<std::uint64_t>(packets[index].time - window_start);
    keys[index] = (((offset << port_bits) | packets[index].port) << index_bits) | index;
  }
  if (std::ranges::is_sorted(keys)) return;
  if (count > 4) spread_by_time();
  finish_sort({keys_.data(), count});
}

// A counting sort into one or two buckets for each packet.
void Arrivals::spread_by_time() {
  const std::size_t count = packets_.size();
  const auto time_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(window_ - 1)));
  const int coarseness = std::max(0, time_bits - static_cast<int>(std::bit_width(count)));
  const unsigned shift = index_bits + port_bits + coarseness;
  counts_.assign(((window_ - 1) >> coarseness) + 1, 0);
  keys_.swap(unsorted_);
  const std::span keys(unsorted_.data(), count);
  std::uint32_t* const counts = counts_.data();
  std::uint64_t* const sorted = keys_.data();
#pragma GCC unroll 4
  for (const std::uint64_t key : keys) ++counts[key >> shift];
  std::uint32_t total = 0;
#pragma GCC unroll 4
  for (std::uint32_t& bucket : counts_) total += std::exchange(bucket, total);
#pragma GCC unroll 4
  for (const std::uint64_t key : keys) sorted[counts[key >> shift]++] = key;
}

}  // namespace weft::sim::packet
