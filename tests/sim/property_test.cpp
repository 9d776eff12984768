// Random graphs, settings and traffic. The engine checks its own books as it goes; these check
// what it reports against the input.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/random.h"
#include "observe/scenario.h"
#include "sim/packet/engine.h"
#include "support/fixtures.h"

namespace weft::test {
namespace {

using mechanism::FlowControl;
using std::chrono::nanoseconds;

class Case {
 public:
  explicit Case(std::uint64_t seed) : random_(seed) {
    const std::string topology = random_topology();
    fabric_ = observe::read_scenario({"net", topology}, {"flows", "1\n0 1 3 100 1 0\n"}, {})
                  .topology.fabric;
    settings = random_settings();
    for (int flow = between(1, 30); flow > 0; --flow) {
      const int to = random_.chance(0.4) ? 0 : between(0, hosts_ - 1);
      add_transfer((to + between(1, hosts_ - 1)) % hosts_, to,
                   Bytes{between(1, random_.chance(0.3) ? 5000 : 400'000)},
                   nanoseconds{between(0, 5000)});
    }
  }

  void add_transfer(int from, int to, Bytes size, Duration start = {}) {
    program_.steps.push_back({sim::Transfer{sim::GpuId(from), sim::GpuId(to), size}, start});
    sent_[from] += size.count;
    received_[to] += size.count;
    offered += size.count;
  }

  // From every other host to the slowest.
  void add_incast() {
    for (int from = 1; from < hosts_; ++from) add_transfer(from, 0, Bytes{1'000'000});
  }

  [[nodiscard]] sim::Network network() const { return sim::view_network(fabric_, settings); }
  [[nodiscard]] sim::Result run(const sim::packet::Options& options = {}) const {
    return sim::packet::simulate(network(), program_, options);
  }

  // The time that the busiest host's link needs for its payload alone.
  [[nodiscard]] Duration least_time() const {
    Duration least{};
    for (int host = 0; host < hosts_; ++host)
      least = std::max(least, serialization_time(Bytes{std::max(sent_[host], received_[host])},
                                                 fabric_.links[host].speed));
    return least;
  }

  mechanism::Settings settings;
  std::int64_t offered = 0;

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_.below(most - least + 1));
  }

  std::string random_link(int a, int b) {
    constexpr std::array speeds{25, 100, 200, 400, 400, 400, 800};
    return fmt::format("{} {} {}Gbps {}ns 0\n", a, b, speeds.at(between(0, 6)), between(50, 1500));
  }

  // Uneven leaves under one to three spines, with parallel links. The first host is the slowest.
  std::string random_topology() {
    hosts_ = between(4, 14);
    const int leaves = between(1, 4);
    const int spines = between(1, 3);
    std::string links = fmt::format("0 {} 25Gbps 500ns 0\n", hosts_);
    for (int host = 1; host < hosts_; ++host)
      links += random_link(host, hosts_ + (host < leaves ? host : between(0, leaves - 1)));
    for (int leaf = 0; leaf < leaves; ++leaf)
      for (int spine = 0; spine < spines; ++spine)
        for (int parallel = between(1, 2); parallel > 0; --parallel)
          links += random_link(hosts_ + leaf, hosts_ + leaves + spine);
    std::string text = fmt::format("{} {} {}\n", hosts_ + leaves + spines, leaves + spines,
                                   std::ranges::count(links, '\n'));
    for (int node = 0; node < leaves + spines; ++node) text += fmt::format("{} ", hosts_ + node);
    return text + "\n" + links;
  }

  mechanism::Settings random_settings() {
    mechanism::Settings chosen{
        .flow_control = static_cast<FlowControl>(between(0, 2)),
        .routing = static_cast<mechanism::Routing>(between(0, 3)),
        .congestion_control = static_cast<mechanism::CongestionControl>(between(0, 1)),
        .queue_pairs = between(1, 4),
        .virtual_lanes = between(1, 3),
        .mtu = Bytes{1024LL << between(0, 3)},
        .header = Bytes{between(0, 100)},
        .ack_every = between(1, 20),
        .ack_priority = random_.chance(0.5),
        .retries = 255};
    if (random_.chance(0.5)) chosen.pfc.xoff = Bytes{between(1, 100'000)};
    if (random_.chance(0.5))
      chosen.credit_buffer = chosen.largest_packet() + Bytes{between(63, 50'000)};
    chosen.ecn = {Bytes{20'000}, Bytes{200'000}, 0.5};
    chosen.switching = static_cast<mechanism::Switching>(between(0, 1));
    chosen.switch_latency = nanoseconds{between(0, 800)};
    chosen.buffer = chosen.flow_control == FlowControl::none ? kibibytes(500) : mebibytes(40);
    return chosen;
  }

  Random random_;
  int hosts_ = 0;
  fabric::Fabric fabric_;
  sim::Program program_;
  std::array<std::int64_t, 16> sent_{};
  std::array<std::int64_t, 16> received_{};
};

TEST(EngineProperty, EveryByteIsDeliveredAndNoLinkBeatsItsRate) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Case test(seed);
    const sim::Result result = test.run({seed});
    ASSERT_TRUE(result.time);
    EXPECT_EQ(result.counters.bytes_delivered, test.offered);
    EXPECT_GE(*result.time, test.least_time());
    for (const std::optional<sim::LinkUse>& use : result.link_use) EXPECT_LE(use ? use->max : 0, 1);
  }
}

void expect_lossless(FlowControl flow_control, std::uint64_t first_seed) {
  std::int64_t pauses = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + 100; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed);
    test.settings.flow_control = flow_control;
    test.settings.buffer = mebibytes(40);
    test.add_incast();
    const sim::Result result = test.run({seed});
    EXPECT_THAT(test.network().findings, testing::IsEmpty());
    EXPECT_THAT(result.findings, testing::IsEmpty());
    EXPECT_EQ(result.counters.dropped + result.counters.retransmitted, 0);
    EXPECT_EQ(result.counters.bytes_delivered, test.offered);
    pauses += result.counters.pauses;
  }
  EXPECT_EQ(pauses > 1000, flow_control == FlowControl::pfc);
}

TEST(EngineProperty, CreditsNeverDrop) { expect_lossless(FlowControl::credits, 1000); }

TEST(EngineProperty, PfcWithEnoughHeadroomNeverDrops) { expect_lossless(FlowControl::pfc, 2000); }

TEST(EngineProperty, PfcWithTooLittleHeadroomDropsAndSaysSo) {
  for (std::uint64_t seed = 3000; seed < 3040; ++seed) {
    SCOPED_TRACE(seed);
    Case test(seed);
    test.settings.flow_control = FlowControl::pfc;
    test.settings.congestion_control = mechanism::CongestionControl::none;
    test.settings.pfc = {.xoff = Bytes{50'000}, .headroom = Bytes{1000}};
    test.add_incast();
    const sim::Result result = test.run({seed});
    EXPECT_THAT(codes_of(test.network().findings), testing::ElementsAre("headroom-short"));
    EXPECT_THAT(codes_of(result.findings), testing::ElementsAre("headroom-drops"));
    EXPECT_GT(result.counters.dropped, 0);
    EXPECT_EQ(result.counters.bytes_delivered, test.offered);
  }
}

TEST(EngineProperty, TheSameSeedGivesTheSameResultAtAnyThreadCount) {
  int differing = 0;
  for (std::uint64_t seed = 4000; seed < 4020; ++seed) {
    const Case test(seed);
    const sim::Result result = test.run({seed});
    EXPECT_TRUE(result == test.run({seed})) << seed;
    EXPECT_TRUE(result == test.run({seed, 2 + static_cast<int>(seed % 2)})) << seed;
    if (result != test.run({seed + 1})) ++differing;
  }
  EXPECT_GT(differing, 5);
}

// With a window of a few nanoseconds, the engine is in effect one global list of events.
TEST(EngineProperty, TheWindowsLengthChangesNothing) {
  for (std::uint64_t seed = 5000; seed < 5100; ++seed) {
    const Case test(seed);
    EXPECT_TRUE(test.run({seed}) == test.run({seed, 1, Duration{997 + 37 * (seed % 100)}})) << seed;
  }
}

}  // namespace
}  // namespace weft::test
