#pragma once

#include <cstdint>
#include <vector>

namespace weft::sim::packet {

// The packets that a receiver holds beyond the one that it expects: a ring of bits, which grows
// to the distance that it must span.
class EarlyPackets {
 public:
  [[nodiscard]] bool empty() const { return held_ == 0; }

  // False if it was already held.
  bool add(std::uint32_t number, std::uint32_t expected) {
    while (number - expected >= words_.size() * 64) grow(expected);
    if (has(number)) return false;
    flip(number);
    ++held_;
    return true;
  }

  // Gives up the run of packets that starts at `expected`, and returns the number after it.
  std::uint32_t take_from(std::uint32_t expected) {
    for (; has(expected); ++expected, --held_) flip(expected);
    return expected;
  }

 private:
  [[nodiscard]] std::size_t word_of(std::uint32_t number) const {
    return (number / 64) & (words_.size() - 1);
  }
  [[nodiscard]] bool has(std::uint32_t number) const {
    return ((words_[word_of(number)] >> (number % 64)) & 1U) != 0;
  }
  void flip(std::uint32_t number) { words_[word_of(number)] ^= std::uint64_t{1} << (number % 64); }

  void grow(std::uint32_t expected) {
    const EarlyPackets old = *this;
    words_.assign(2 * old.words_.size(), 0);
    for (std::uint32_t ahead = 0; ahead < old.words_.size() * 64; ++ahead)
      if (old.has(expected + ahead)) flip(expected + ahead);
  }

  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(1);
  std::uint32_t held_ = 0;
};

}  // namespace weft::sim::packet
