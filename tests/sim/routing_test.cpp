#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/packet/engine.h"
#include "support/fixtures.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

// Every host sends 1 MB to the host `distance` further on.
std::string shift(int hosts, int distance) {
  std::string text = fmt::format("Nodes {0}\nConnections {0}\n", hosts);
  for (int host = 0; host < hosts; ++host)
    text += fmt::format("{}->{} start 0 size 1000000\n", host, (host + distance) % hosts);
  return text;
}

constexpr double megabyte_time = 20;  // At 400G, in microseconds.
constexpr double round_trip = 8;

// Zahavi, "D-Mod-K Routing Providing Non-Blocking Traffic for Shift Permutations" (2010).
TEST(StaticRouting, ShiftsMeetNoCollisionOnTwoOrThreeTiers) {
  for (const char* tiers : {"", ", tiers: 3, layout: {unit_servers: 4, pod_servers: 8}"}) {
    const study::Plan plan = designed(
        "model: dgx-h100, count: 32",
        fmt::format("technology: infiniband, topology: fat-tree, routing: static{}", tiers));
    const study::Part& part = plan.candidates[0].parts.at(0);
    const sim::Network network = sim::view_network(part.design.fabric, part.spec.mechanisms);
    for (const std::size_t distance : {32, 77, 131}) {
      sim::Program program;
      for (std::size_t gpu = 0; gpu < 256; ++gpu)
        program.steps.push_back(
            {sim::Transfer{sim::GpuId{gpu}, sim::GpuId{(gpu + distance) % 256}, Bytes{500'000}}});
      EXPECT_LT(sim::packet::simulate(network, program, {}).queue_peak, Bytes{2 * 4122LL})
          << distance;
    }
  }
}

// Hosts 8 and 16 are both behind the first spine.
TEST(StaticRouting, DestinationsThatShareAnUplinkShareItsRate) {
  const std::string flows = "Nodes 32\n0->8 start 0 size 1000000\n1->16 start 0 size 1000000\n";
  EXPECT_NEAR(time_us(replayed(leaf_spine(32, 8, 8), flows, "infiniband", {"routing=static"})),
              2 * megabyte_time + round_trip, 1);
  EXPECT_NEAR(time_us(replayed(leaf_spine(32, 8, 8), flows, "infiniband")),
              megabyte_time + round_trip, 1);
}

TEST(AdaptiveRouting, FillsWhateverUplinksThereAre) {
  for (const int uplinks : {8, 4, 3})
    EXPECT_NEAR(
        time_us(replayed(leaf_spine(32, 8, uplinks), shift(32, 8), "infiniband")) - round_trip,
        megabyte_time * 8 / uplinks, 0.04 * megabyte_time * 8 / uplinks);
}

// Two flows hash onto one of four uplinks a quarter of the time: 50 of 200, with a deviation of 6.
TEST(Ecmp, FlowsCollideAsOftenAsChanceSays) {
  const std::string flows = "Nodes 8\n0->4 start 0 size 100000\n1->5 start 0 size 100000\n";
  int collisions = 0;
  for (int seed = 0; seed < 200; ++seed)
    if (time_us(replayed(leaf_spine(8, 4, 4), flows, "roce", {}, seed)) > 11) ++collisions;
  EXPECT_NEAR(collisions, 50, 3 * 6);
}

TEST(Ecmp, MoreQueuePairsSpreadTheLoad) {
  const auto time_with = [](int queue_pairs) {
    return time_us(replayed(leaf_spine(64, 8, 8), shift(64, 8), "roce",
                            {fmt::format("queue_pairs={}", queue_pairs)}));
  };
  EXPECT_GT(time_with(1), 3 * megabyte_time);
  EXPECT_LT(time_with(64), 1.6 * megabyte_time + round_trip);
}

TEST(Spraying, NeedsNicsThatAcceptDisorder) {
  const auto resent = [](const char* setting) {
    return result_of(
               replayed(leaf_spine(32, 8, 8), shift(32, 8), "roce", {"routing=spray", setting}))
        .counters.retransmitted;
  };
  EXPECT_EQ(resent("out_of_order=true"), 0);
  EXPECT_GT(resent("out_of_order=false"), 1000);
}

TEST(Planes, EachCarriesItsShare) {
  const auto rate_with = [](int planes) {
    return *simulated("model: dgx-b300, count: 2",
                      fmt::format("technology: roce, speed: 400G, planes: {}", planes),
                      "traffic: permutation, size: 20 MB")
                .runs[0]
                .bus_gigabytes_per_second;
  };
  EXPECT_NEAR(rate_with(1), 50 * 4096.0 / 4178, 0.7);
  EXPECT_NEAR(rate_with(2), 100 * 4096.0 / 4178, 2.5);
}

TEST(RailOnly, NamesFlowsWithoutAPath) {
  const std::string servers = "model: dgx-h100, count: 4";
  const std::string fabric = "technology: infiniband, topology: rail-only, leaves: 8";
  const study::Plan across = simulated(servers, fabric, "traffic: all-to-all, size: 4096");
  EXPECT_FALSE(across.runs[0].finished());
  // Each of 32 NICs reaches the 3 others of its rail, and not the other 28.
  EXPECT_EQ(result_of(across).flows.count, 32 * 3);
  EXPECT_THAT(text_of(across.findings, "no-path"), HasSubstr("896 flows (dgx-h100-001 GPU 0 to "));
  EXPECT_TRUE(simulated(servers, fabric, "traffic: permutation, size: 4096, same_rail: true")
                  .runs[0]
                  .finished());
}

}  // namespace
}  // namespace weft::test
