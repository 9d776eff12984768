#include "sim/result.h"

#include <algorithm>

namespace weft::sim {

FlowTimes summarize(std::vector<Duration> times) {
  if (times.empty()) return {};
  std::ranges::sort(times);
  const std::int64_t count = std::ssize(times);
  const auto percentile = [&](int percent) { return times[divide_up(count * percent, 100) - 1]; };
  return {count, times.front(), percentile(50), percentile(99), times.back()};
}

Counters& Counters::operator+=(const Counters& other) {
  for (const auto counter :
       {&Counters::sent, &Counters::delivered, &Counters::dropped, &Counters::discarded,
        &Counters::retransmitted, &Counters::dropped_for_headroom, &Counters::dropped_for_buffer,
        &Counters::corrupted, &Counters::pauses, &Counters::marks, &Counters::cnps,
        &Counters::timeouts, &Counters::bytes_delivered})
    this->*counter += other.*counter;
  return *this;
}

}  // namespace weft::sim
