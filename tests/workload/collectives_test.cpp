#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/fixtures.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

constexpr const char* infiniband = "technology: infiniband";
constexpr double nic_rate = 50 * 4096.0 / (4096 + 26);  // GB/s of payload at 400G.

std::string h100(int servers) { return fmt::format("model: dgx-h100, count: {}", servers); }
double bus(const study::Plan& plan) { return plan.runs.at(0).bus_gigabytes_per_second.value(); }

// About 370 GB/s by ring, in nccl-tests issue 212.
TEST(Ring, OneServerRunsAtThePublishedNvlinkRate) {
  const study::Plan plan = simulated(h100(1), infiniband, "collective: all-reduce, size: 8 GiB");
  EXPECT_NEAR(bus(plan), 370, 370 * 0.02);
  EXPECT_EQ(result_of(plan).counters.sent, 0);
}

TEST(Ring, UsesEveryRailAndNoSpine) {
  for (const char* collective : {"all-reduce", "all-gather", "reduce-scatter"}) {
    const study::Plan plan = simulated(h100(4), "technology: infiniband, leaves: 8",
                                       fmt::format("collective: {}, size: 256 MiB", collective));
    EXPECT_LT(bus(plan), 8 * nic_rate) << collective;
    EXPECT_GT(bus(plan), 0.93 * 8 * nic_rate) << collective;
    EXPECT_EQ(result_of(plan).link_use[1]->max, 0);
    EXPECT_EQ(result_of(plan).flows.count, 4 * 8);
  }
}

TEST(Ring, OneGpuAServerRunsAtOneNicsRate) {
  const study::Plan plan =
      simulated(h100(4), infiniband, "collective: all-reduce, size: 128 MiB, gpus_per_server: 1");
  EXPECT_NEAR(bus(plan), nic_rate, 0.01 * nic_rate);
  // Each of 4 ranks sends 2 x 3 quarters.
  EXPECT_EQ(result_of(plan).counters.bytes_delivered, 6 * mebibytes(128).count);
}

// The launch, then 14 hops of 0.6 us.
TEST(Ring, ASmallMessagePaysEveryHop) {
  EXPECT_NEAR(time_us(simulated(h100(1), infiniband, "collective: all-reduce, size: 8")),
              6.6 + 14 * 0.6, 0.001);
  EXPECT_THAT(text_of(simulated(h100(8), infiniband, "collective: all-reduce, size: 8").findings,
                      "ring-latency-bound"),
              HasSubstr("a ring of 64 GPUs"));
}

TEST(Collectives, AllRunOnRailsThatAreNotJoined) {
  for (const char* collective :
       {"all-reduce", "all-gather", "all-to-all", "broadcast", "send-recv"})
    for (const int servers : {2, 3})
      EXPECT_TRUE(simulated(h100(servers), "technology: roce, topology: rail-only, leaves: 8",
                            fmt::format("collective: {}, size: 1 MiB", collective))
                      .runs[0]
                      .finished())
          << collective << servers;
}

TEST(Ring, LeavesARackByManyNics) {
  const study::Plan plan =
      simulated("model: gb200-nvl72, racks: 2", infiniband, "collective: all-gather, size: 1 GiB");
  EXPECT_GT(bus(plan), 0.85 * 900 * 0.802);
  EXPECT_LT(bus(plan), 900 * 0.802 * 72 / 71);
}

// A rank's NIC carries what goes to the n - 8 GPUs of other servers, of n - 1 peers in all.
TEST(AllToAll, IsBoundByTheNics) {
  for (const char* pxn : {"true", "false"}) {
    const study::Plan plan = simulated(
        h100(4), infiniband, fmt::format("collective: all-to-all, size: 64 MiB, pxn: {}", pxn));
    EXPECT_NEAR(bus(plan), nic_rate * 31 / 24, 0.025 * nic_rate * 31 / 24) << pxn;
  }
}

// Of a leaf's 32 NICs' traffic, the 32 of 63 parts that are for the other leaf take its uplinks.
TEST(AllToAll, IsBoundByTooFewUplinks) {
  for (const int uplinks : {8, 4}) {
    const study::Plan plan = simulated(
        h100(8),
        fmt::format("technology: infiniband, topology: fat-tree, leaves: 2, uplinks: {}", uplinks),
        "traffic: all-to-all, size: 128 KiB");
    const double bound = 32 * 32 * 131'072.0 / (uplinks * nic_rate) / 1e3;
    EXPECT_GT(time_us(plan), bound);
    EXPECT_LT(time_us(plan), 1.05 * bound);
  }
}

TEST(Broadcast, IsPipelinedAlongEveryRail) {
  const study::Plan plan = simulated(h100(2), infiniband, "collective: broadcast, size: 1 GiB");
  EXPECT_EQ(result_of(plan).counters.bytes_delivered, 15 * mebibytes(1024).count);
  EXPECT_GT(bus(plan), 0.85 * 370);
}

TEST(Traffic, APermutationGivesEveryNicOneFlowEachWay) {
  const study::Plan plan = simulated(h100(4), infiniband, "traffic: permutation, size: 1 MB");
  EXPECT_EQ(result_of(plan).flows.count, 32);
  EXPECT_NEAR(result_of(plan).link_use[0]->mean, result_of(plan).link_use[0]->max, 1e-9);
}

TEST(Traffic, AnIncastFillsTheReceiversLink) {
  const study::Plan plan =
      simulated(h100(4), infiniband, "traffic: incast, size: 4 MB, senders: 10");
  EXPECT_EQ(result_of(plan).flows.count, 10);
  EXPECT_NEAR(bus(plan), nic_rate, 0.01 * nic_rate);
}

TEST(Traffic, TooManyFlowsAreRefusedAtOnce) {
  const study::Plan plan =
      simulated(h100(1024), "technology: roce", "traffic: all-to-all, size: 1");
  EXPECT_THAT(text_of(plan.findings, "simulation-too-large"), HasSubstr("67,100,672 queue pairs"));
  EXPECT_FALSE(plan.runs[0].finished());
}

TEST(SendRecv, ChangesRailWithoutWaitingForTheWholeMessage) {
  EXPECT_NEAR(bus(simulated(h100(2), infiniband, "collective: send-recv, size: 256 MiB")), nic_rate,
              0.01 * nic_rate);
}

// 64 MiB at NVLink's rate, and 255 hops of which 31 cross the network in about 4 us.
TEST(Broadcast, ALongChainCostsLittleMoreThanItsHops) {
  const double least = 67.1e6 / 370e3 + 224 * 0.6 + 31 * 4;
  EXPECT_NEAR(time_us(simulated(h100(32), infiniband, "collective: broadcast, size: 64 MiB")),
              least, 0.25 * least);
}

}  // namespace
}  // namespace weft::test
