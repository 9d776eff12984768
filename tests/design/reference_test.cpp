// Published designs, each reached from its servers and switch by the general rules.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/fixtures.h"

namespace weft::test {
namespace {

struct Row {
  int servers;
  std::array<std::int64_t, 3> switches;
  std::array<std::int64_t, 3> links;
};

void expect_rows(const std::string& model, const std::string& fabric,
                 const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    SCOPED_TRACE(fmt::format("{} x {} on {}", row.servers, model, fabric));
    const study::Plan plan =
        designed(fmt::format("model: {}, count: {}", model, row.servers), fabric);
    EXPECT_FALSE(has_error(plan.findings));
    EXPECT_EQ(plan.candidates[0].census.switches, row.switches);
    EXPECT_EQ(plan.candidates[0].census.links, row.links);
    EXPECT_EQ(plan.candidates[0].census.oversubscription, 1);
  }
}

constexpr const char* ndr = "technology: infiniband, switch: qm9700, speed: 400G";

// docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-h100, network
// fabrics. The host links include four to UFM.
TEST(ReferenceDesign, SuperPodH100) {
  expect_rows("dgx-h100", fmt::format("{}, managers: 4", ndr),
              {{31, {8, 4, 0}, {252, 256, 0}},
               {63, {16, 8, 0}, {508, 512, 0}},
               {127, {32, 16, 0}, {1020, 1024, 0}}});
}

// docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-b200
TEST(ReferenceDesign, SuperPodB200) {
  expect_rows("dgx-b200", ndr,
              {{64, {16, 8, 0}, {512, 512, 0}},
               {256, {64, 32, 0}, {2048, 2048, 0}},
               {512, {128, 128, 64}, {4096, 4096, 4096}},
               {2048, {512, 512, 256}, {16384, 16384, 16384}}});
}

// docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300-xdr. UFM is on
// the switch's own port for it, so declaring it changes no count.
TEST(ReferenceDesign, SuperPodB300OnXdr) {
  for (const char* managers : {"", ", managers: 2"})
    expect_rows("dgx-b300", fmt::format("technology: infiniband, switch: q3400-ra{}", managers),
                {{72, {8, 4, 0}, {576, 576, 0}},
                 {288, {32, 18, 0}, {2304, 2304, 0}},
                 {1296, {144, 72, 0}, {10368, 10368, 0}}});
}

// docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300, which counts
// cables of two 400G links.
TEST(ReferenceDesign, SuperPodB300OnSpectrumX) {
  expect_rows("dgx-b300", "technology: spectrum-x, switch: sn5600, speed: 400G, planes: 2",
              {{64, {16, 8, 0}, {2LL * 512, 2LL * 512, 0}},
               {256, {64, 32, 0}, {2LL * 2048, 2LL * 2048, 0}},
               {512, {128, 64, 0}, {2LL * 4096, 2LL * 4096, 0}}});
}

// NVIDIA's GB200 SuperPOD reference architecture (RA-11338-001), second-hand.
TEST(ReferenceDesign, SuperPodGb200) {
  expect_rows(
      "gb200-nvl72",
      fmt::format("{}, layout: {{unit_servers: 18, pod_servers: 144, spines_per_rail: true}}", ndr),
      {{144, {32, 9, 0}, {576, 576, 0}},
       {288, {64, 48, 18}, {1152, 1152, 1152}},
       {1152, {256, 192, 72}, {4608, 4608, 4608}},
       {2304, {512, 384, 144}, {9216, 9216, 9216}}});
}

// github.com/opencomputeproject/OCP-OCDAI-training-fabric@de057e89. The two smallest would fit one
// switch, so their counts are pinned.
TEST(ReferenceDesign, OpenComputePods) {
  const std::string roce = "technology: roce, switch: ds5000, speed: 400G, uplink_speed: 800G";
  expect_rows("dgx-h100", roce + ", leaves: 1, spines: 1", {{8, {1, 1, 0}, {64, 32, 0}}});
  expect_rows("dgx-h100", roce + ", leaves: 2, spines: 1", {{16, {2, 1, 0}, {128, 64, 0}}});
  expect_rows("dgx-h100", roce,
              {{32, {4, 2, 0}, {256, 128, 0}}, {128, {16, 8, 0}, {1024, 512, 0}}});
  expect_rows("dgx-b300", roce + ", planes: 2", {{64, {16, 8, 0}, {1024, 512, 0}}});
}

// "Insights into DeepSeek-V3" (ISCA 2025): 96, 768 and 5,120 switches.
TEST(ReferenceDesign, DeepSeek) {
  expect_rows(
      "dgx-h100", fmt::format("{}, topology: fat-tree", ndr),
      {{256, {64, 32, 0}, {2048, 2048, 0}}, {8192, {2048, 2048, 1024}, {65536, 65536, 65536}}});
  expect_rows("dgx-h100", fmt::format("{}, topology: rail-only", ndr),
              {{2048, {512, 256, 0}, {16384, 16384, 0}}});
}

// github.com/aliyun/SimAI@cef83f9d, gen_Topo_Template.py: 128 x 200G down and 60 x 400G up.
TEST(ReferenceDesign, AlibabaHpnPod) {
  const fabric::Census census =
      designed("model: dgx-h100, count: 1920",
               "technology: roce, switch: sn5600, speed: 200G, uplink_speed: 400G, planes: 2, "
               "oversubscription: 1.067, layout: {unit_servers: 128}")
          .candidates[0]
          .census;
  EXPECT_THAT(census.switches, testing::ElementsAre(240, 120, 0));
  EXPECT_THAT(census.links, testing::ElementsAre(30720, 14400, 0));
  EXPECT_NEAR(census.oversubscription, 1.067, 0.001);
}

}  // namespace
}  // namespace weft::test
