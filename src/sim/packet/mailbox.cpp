#include "sim/packet/mailbox.h"

#include <algorithm>
#include <bit>

namespace weft::sim::packet {

Mailbox::Mailbox(std::size_t nodes, Time window, Time horizon)
    : nodes_(nodes),
      words_(divide_up(nodes, 64)),
      window_(window),
      slots_(std::bit_ceil(std::min<std::size_t>(64, horizon / window + 2))),
      span_(slots_ * window),
      reciprocal_(divide_up(std::uint64_t{1} << 48U, window)),
      start_(-window),
      batches_(slots_ * nodes),
      active_(slots_ * words_) {}

void Mailbox::wake(std::uint32_t node, Time time) {
  const auto ahead = static_cast<std::uint64_t>(time - start_);
  if (ahead < span_)
    mark(slot_at(ahead), node);
  else
    later_[time / window_].push_back({node, std::nullopt});
}

std::optional<std::int64_t> Mailbox::next_window() const {
  for (std::size_t ahead = 1; ahead < slots_; ++ahead) {
    const std::span words(active_.data() + slot_at(ahead * window_) * words_, words_);
    if (std::ranges::any_of(words, [](std::uint64_t word) { return word != 0; }))
      return current_ + static_cast<std::int64_t>(ahead);
  }
  if (later_.empty()) return std::nullopt;
  return later_.begin()->first;
}

void Mailbox::advance_to(std::int64_t window) {
  std::fill_n(active_.data() + slot_at(0) * words_, words_, 0);
  current_ = window;
  start_ = window * window_;
  while (!later_.empty() && later_.begin()->first < window + static_cast<std::int64_t>(slots_)) {
    const auto due = later_.extract(later_.begin());
    for (const Letter& letter : due.mapped()) {
      if (letter.packet)
        post(letter.node, *letter.packet);
      else
        wake(letter.node, due.key() * window_);
    }
  }
}

}  // namespace weft::sim::packet
